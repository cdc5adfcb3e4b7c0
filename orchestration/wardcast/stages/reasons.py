"""The features that raise each score most."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from wardcast_models.cohort import Cohort
from wardcast_models.risk_model import RiskModel

REASONS = 3


def leading_reasons(models: Mapping[str, RiskModel], champion: str, cohort: Cohort) -> pd.DataFrame:
    """Columns reason_N and reason_N_value, null where fewer features raise the score."""
    raised = _raising_contributions(models, champion, cohort)
    if raised is None:
        return pd.DataFrame(index=cohort.rows.index)
    names, strengths = raised.columns.to_numpy(), raised.to_numpy(copy=True)
    # Three summaries of one measurement would be one reason said three times.
    measurement, _ = pd.factorize(np.array([name.split("__")[0] for name in names]))
    values = {name: frame[name] for frame in cohort.features.values() for name in frame}
    reasons: dict[str, object] = {}
    for rank in range(1, REASONS + 1):
        best = strengths.argmax(axis=1)
        raises = strengths[np.arange(len(best)), best] > 0
        value = np.full(len(best), np.nan)
        for index in np.unique(best[raises]):
            if names[index] in values:
                chosen = raises & (best == index)
                value[chosen] = values[names[index]].to_numpy()[chosen]
        reasons[f"reason_{rank}"] = np.where(raises, names[best], None)
        reasons[f"reason_{rank}_value"] = value
        strengths[measurement == measurement[best][:, None]] = 0
    return pd.DataFrame(reasons)


def _raising_contributions(
    models: Mapping[str, RiskModel], name: str, cohort: Cohort
) -> pd.DataFrame | None:
    """Positive contributions, with an earlier model's shared out among its own features."""
    contributions = models[name].contributions(cohort)
    if contributions is None or contributions.empty:
        return None
    raised = pd.DataFrame(
        np.fmax(contributions.to_numpy(np.float32), 0), columns=contributions.columns
    )
    for earlier in [column for column in raised if column in models]:
        own = _raising_contributions(models, earlier, cohort)
        if own is not None:
            total = own.sum(axis=1)
            share = (raised.pop(earlier) / total).where(total > 0, 0)
            raised = raised.add(own.mul(share, axis=0), fill_value=0)
    return raised
