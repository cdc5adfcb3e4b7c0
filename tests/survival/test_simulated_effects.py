"""From a simulated hospital's files, through the warehouse, back to the effects that made them."""

from tests.sites import dbt, make_site, query
from wardcast.simulator import ICU_LOG_HAZARD_RATIOS, Hospital, simulate
from wardcast_models import LandmarkCox


def test_the_fit_recovers_the_true_effects(tmp_path):
    hospital = Hospital(
        admissions=4000, icu_share=1, readings_per_day=10, monitors=False, adjudicated=True
    )
    simulate(tmp_path / "data", hospital)
    site = make_site(tmp_path / "site", tmp_path / "data")
    dbt(site, "run", "--select", "+icu_landmarks")
    covariates = list(ICU_LOG_HAZARD_RATIOS["infection"])
    stack = query(site, "select * from features.icu_landmarks")
    stack = stack.rename(columns={"is_male": "male", "on_ventilator": "ventilator"})
    stack = stack.dropna(subset=covariates)
    causes = dict(enumerate(ICU_LOG_HAZARD_RATIOS, start=1))
    stack["status"] = stack["outcome"].map({name: code for code, name in causes.items()}).fillna(0)

    model = LandmarkCox(degree=0).fit(
        stack.query("exit_hour > landmark_hour"),
        covariates,
        id="patient_id",
        landmark="landmark_hour",
        time="exit_hour",
        horizon=24,
    )

    summary = model.summary.replace({"cause": causes})
    summary["truth"] = [ICU_LOG_HAZARD_RATIOS[row.cause][row.term] for row in summary.itertuples()]
    errors = (summary["coef"] - summary["truth"]) / summary["se_robust"]
    assert len(summary) == len(causes) * len(covariates)
    assert errors.abs().max() < 3, summary
    # The intervals are narrow enough that a fit which found nothing would fail.
    assert (summary["truth"].abs() > 3 * summary["se_robust"]).sum() >= 8, summary
