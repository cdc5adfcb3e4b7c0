import numpy as np
import pandas as pd
import pytest

from benchmarks.crest_selection import grid_search, sample
from wardcast_models.crest.scaling import medians
from wardcast_models.crest.selection import Selection, select_features
from wardcast_models.sampling import patient_folds


def test_the_search_equals_scikit_learns_grid_search():
    x, rows = sample(300, 30, seed=4)
    x[:, 11], x[:, 12] = np.nan, 3
    ours, theirs = select_features(x, rows), grid_search(x, rows)
    np.testing.assert_allclose(ours.auc_by_percentile, theirs.auc_by_percentile, atol=1e-9)
    np.testing.assert_allclose(ours.auc_by_gamma, theirs.auc_by_gamma, atol=1e-9)
    np.testing.assert_array_equal(ours.votes, theirs.votes)


def test_units_do_not_change_the_choice():
    x, rows = sample(600, 40, seed=5)
    rescaled = (x * 2.0 ** np.arange(-20, 20) - 2.0 ** np.arange(-17, 23)).astype(np.float32)
    np.testing.assert_array_equal(
        select_features(x, rows).kept, select_features(rescaled, rows).kept
    )


def test_ties_keep_the_fewest_features_but_never_none():
    found = Selection(np.full(20, 0.7), np.array([0.7, 0.7, np.nan]), np.array([1, 2, 0]))
    assert (found.percentile, found.gamma, found.kept.tolist()) == (5, 2, [1])


@pytest.mark.parametrize("seed", range(20))
def test_medians_equal_pandas(seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rng.integers(1, 12), 8)).astype(np.float32)
    x[rng.random(x.shape) < rng.random(8)] = np.nan
    np.testing.assert_allclose(medians(x), pd.DataFrame(x).median().fillna(0), atol=1e-6)


@pytest.mark.parametrize("seed", range(10))
def test_folds_keep_patients_whole_and_share_out_the_cases(seed):
    rng = np.random.default_rng(seed)
    rows = pd.DataFrame(
        {"patient_id": rng.integers(200, size=900), "event": rng.random(900) < 0.03}
    )
    rows["fold"] = patient_folds(rows, 10)
    assert (rows.groupby("patient_id")["fold"].nunique() == 1).all()
    cases = rows[rows["event"]].groupby("fold")["patient_id"].nunique()
    assert len(cases) == 10
    assert cases.max() - cases.min() <= 1
