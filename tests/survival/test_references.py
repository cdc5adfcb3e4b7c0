"""LandmarkCox against the answers of R's survival package on two published cohorts."""

import json

import numpy as np
import pandas as pd
import pytest

from tests.shared_data import shared_data
from wardcast_models import LandmarkCox


def assert_matches(ours, theirs):
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-6)


@pytest.fixture(
    scope="module",
    params=[
        (case, baseline) for case in ("pbcseq", "sir") for baseline in ("stratified", "single")
    ],
    ids="-".join,
)
def fitted(request):
    case, baseline = request.param
    folder = shared_data("survival-references") / case
    stack = pd.read_csv(folder / f"{case}_super.csv")
    reference = json.loads((folder / f"{case}_reference.json").read_text())
    model = LandmarkCox(baseline=baseline, degree=2, penalty=0.0)
    model.fit(stack, covariates=reference["covariates"], horizon=reference["w"])
    return model, stack, reference["models"][baseline]


@pytest.mark.parametrize("cause", [1, 2])
def test_estimates(fitted, cause):
    model, _, reference = fitted
    expected = reference["causes"][str(cause)]
    summary = model.summary[model.summary["cause"] == cause]
    assert summary["term"].tolist() == reference["columns"]
    assert_matches(summary["coef"], expected["coef"])
    assert_matches(summary["se"], expected["se_naive"])
    assert_matches(summary["se_robust"], expected["se_robust"])
    assert_matches(model.statistics_.set_index("cause").loc[cause, "loglik"], expected["loglik"])
    baseline = model.baseline_hazard().groupby(["cause", "landmark"])["cumulative_hazard"].last()
    assert_matches(baseline[cause], expected["baseline_window_cumhaz"])


def test_predictions(fitted):
    model, stack, reference = fitted
    expected = reference["predictions"]
    rows = stack.iloc[[one["row"] for one in expected]]
    assert_matches(model.predict(rows), [one["expm"]["cif"] for one in expected])
    assert_matches(model.linear_predictor(rows), [one["linear_predictor"] for one in expected])
