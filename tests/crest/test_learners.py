import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.svm import SVC

from wardcast_models.crest.classifiers import Average
from wardcast_models.crest.learners import Candidate, class_weights, fit_learners

RBF = Candidate("rbf_svm", "C=1.0")


@pytest.fixture(scope="module")
def ring():
    """Events lie far from the centre, so no straight line finds them."""
    rng = np.random.default_rng(0)
    z = rng.normal(size=(1200, 3))
    event = (z[:, :2] ** 2).sum(axis=1) + rng.normal(size=len(z)) > 4.5
    return z, pd.DataFrame({"patient_id": range(len(z)), "event": event, "weight": 1.0})


@pytest.fixture(scope="module")
def fitted(ring):
    z, rows = ring
    return dict(fit_learners(z[:800], rows[:800], exact_kernel_rows=799))


def test_only_the_nonlinear_learners_find_a_ring(ring, fitted):
    z, rows = ring
    for candidate, classifier in fitted.items():
        auc = roc_auc_score(rows["event"][800:], classifier.score(z[800:]))
        assert auc > 0.9 if candidate.learner in ("rbf_svm", "random_forest") else auc < 0.65


def test_the_kernel_is_exact_up_to_the_stated_size_and_close_above_it(ring, fitted):
    z, rows = ring[0][:800], ring[1][:800]
    exact = dict(fit_learners(z, rows, exact_kernel_rows=800))[RBF].score(z)
    svm = SVC(gamma=0.25 / 3).fit(z, rows["event"], class_weights(rows))
    np.testing.assert_allclose(exact, svm.decision_function(z), atol=1e-8)
    assert 0.97 < np.corrcoef(exact, fitted[RBF].score(z))[0, 1] < 1 - 1e-6


def test_contributions_add_up_to_the_rise_over_the_typical_row(ring, fitted):
    z = np.vstack([np.zeros(3), ring[0]])
    for classifier in [*fitted.values(), Average(np.array([-5.0, -4.0, -6.0]))]:
        score = classifier.score(z)
        parts = classifier.contributions(z)
        np.testing.assert_allclose(parts.sum(axis=1), score - score[0], atol=1e-4)


def test_each_class_weighs_as_much_as_the_cases():
    rows = pd.DataFrame(
        {"patient_id": list("aabcd"), "event": [1, 1, 1, 0, 0], "weight": [1, 1, 1, 10, 30]}
    )
    np.testing.assert_allclose(class_weights(rows), [2 / 3, 2 / 3, 2 / 3, 0.5, 1.5])
