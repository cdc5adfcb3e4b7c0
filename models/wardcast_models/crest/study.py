"""The experiments of the CREST paper, on a case-control sample with one row per admission.

In each cohort the test patients have the fold `UNSEEN`, and keep their `event`.
"""

from collections.abc import Mapping

import pandas as pd
from sklearn.metrics import precision_recall_fscore_support, roc_auc_score, roc_curve

from wardcast_models.cohort import UNSEEN, Cohort
from wardcast_models.crest.contest import Contest
from wardcast_models.crest.models import FEATURE_SETS, FirstOrder, SecondOrder
from wardcast_models.risk_model import NotTrainableError

EXACT_KERNEL_ROWS = 5_000


def run_study(by_days_ahead: Mapping[int, Cohort], first_days: Cohort) -> dict[str, pd.DataFrame]:
    """The tables `classifiers`, `roc` and `selection`.

    The cohorts hold the same admissions in the same order, cut at different times. Curves and
    selection are given for the shortest lead, against which `first_days` is also set.
    """
    if first_days.rows.loc[first_days.folds == UNSEEN, "event"].nunique() < 2:
        raise NotTrainableError("The test patients must include a case and a control.")
    shortest = min(by_days_ahead)
    # Frozen at admission, the static set is the same at every lead.
    static = _fit(FirstOrder("static", EXACT_KERNEL_ROWS), first_days)
    classifiers, curves, selection = [], [], []
    for days_ahead, cohort in by_days_ahead.items():
        models: dict[str, Contest] = {}
        for name, feature_set in FEATURE_SETS.items():
            model = FirstOrder(feature_set, EXACT_KERNEL_ROWS)
            models[name] = static if name == "static" else _fit(model, cohort)
            cohort = cohort.with_score(name, models[name].predict(cohort)["risk"])
        models["crest"] = _fit(SecondOrder(exact_kernel_rows=EXACT_KERNEL_ROWS), cohort)
        for name, fitted in models.items():
            metrics, roc = _judge(fitted, cohort)
            classifiers.append(metrics.assign(model=name, days_ahead=days_ahead))
            if days_ahead == shortest:
                curves.append(roc.assign(model=name))
                if name in FEATURE_SETS:
                    selection.append(fitted.tables()["selection"].assign(model=name))

    early, _ = _judge(_fit(FirstOrder("aligned", EXACT_KERNEL_ROWS), first_days), first_days)
    return {
        "classifiers": pd.concat(
            [
                pd.concat(classifiers).assign(alignment="most_recent_days"),
                early.assign(model="dynamic", days_ahead=shortest, alignment="first_days"),
            ],
            ignore_index=True,
        ),
        "roc": pd.concat(curves, ignore_index=True),
        "selection": pd.concat(selection, ignore_index=True),
    }


def _fit(model: Contest, cohort: Cohort) -> Contest:
    return model.fit(cohort.take(cohort.folds != UNSEEN))


def _judge(model: Contest, cohort: Cohort) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Test metrics and ROC curves of each learner, and of the model's own choice, `best`."""
    is_test = cohort.folds == UNSEEN
    test = cohort.take(is_test)
    event = test.rows["event"].to_numpy(bool)
    # A class-weighted classifier calls a case wherever the risk exceeds the prevalence.
    threshold = cohort.rows.loc[~is_test, "event"].mean()
    risks = model.predict_by_learner(test).assign(best=model.predict(test)["risk"])
    metrics, curves = [], []
    for learner, risk in risks.items():
        *calls, _ = precision_recall_fscore_support(
            event, risk > threshold, average="binary", zero_division=0
        )
        metrics.append((learner, roc_auc_score(event, risk), *calls))
        false_rate, true_rate, _ = roc_curve(event, risk)
        points = {"false_positive_rate": false_rate, "true_positive_rate": true_rate}
        curves.append(pd.DataFrame({"learner": learner, **points}))
    columns = ["learner", "auc", "precision", "recall", "f1"]
    return pd.DataFrame(metrics, columns=columns), pd.concat(curves)
