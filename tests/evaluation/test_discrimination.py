import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from wardcast_models.evaluation.discrimination import auroc, auroc_by_time, auroc_global


@pytest.mark.parametrize("seed", range(5))
def test_aurocs_match_scikit_learn_with_ties_and_weights(seed):
    random = np.random.default_rng(seed)
    event, time = random.random(300) < 0.3, random.choice([48, 56, 240], 300)
    risk, weight = np.round(random.normal(event), seed), random.random(300)
    expected = [
        roc_auc_score(event[time == t], risk[time == t], sample_weight=weight[time == t])
        for t in (48, 56, 240)
    ]
    sizes = [weight[time == t].sum() for t in (48, 56, 240)]

    assert auroc(event, risk) == pytest.approx(roc_auc_score(event, risk))
    assert auroc_by_time(event, risk, time, weight).to_list() == pytest.approx(expected)
    assert auroc_global(event, risk, time, weight) == pytest.approx(
        np.average(expected, weights=sizes)
    )


def test_a_time_that_lacks_a_class_is_left_out():
    event, risk, time = [1, 0, 0, 0, 1], [0.9, 0.1, 0.95, 0.99, 0.0], [1, 1, 2, 2, 3]
    assert auroc_by_time(event, risk, time).isna().to_dict() == {1: False, 2: True, 3: True}
    assert auroc_global(event, risk, time) == 1


@pytest.mark.parametrize("event", [[], [0, 0], [1, 1]])
def test_auroc_is_undefined_without_both_classes(event):
    assert np.isnan(auroc(event, np.arange(len(event))))


@pytest.mark.parametrize(
    ("event", "risk", "weight", "message"),
    [
        ([0, 1], [0.1], None, "one length"),
        ([0, 2], [0.1, 0.2], None, "true or false"),
        ([0, 1], [0.1, np.nan], None, "missing"),
        ([0, 1], [0.1, 0.2], [1, -1], "negative"),
    ],
)
def test_bad_input_is_refused(event, risk, weight, message):
    with pytest.raises(ValueError, match=message):
        auroc(event, risk, weight)
