"""Names and numbers as a clinician reads them."""

from collections.abc import Callable
from datetime import date, datetime

from wardcast.report.published import Row

Format = Callable[[float | None], str]

ABSENT = "–"
TASKS = {"icu": "ICU-acquired infection", "cdi": "C. difficile"}
SPLITS = {"test": "Test patients", "cross_validation": "Cross-validation"}
TIMES = {"icu": "Hours since ICU entry", "cdi": "Hospital day"}
# The figure by which each task's champion is chosen.
HEADLINE_METRICS = {"icu": "auroc_global", "cdi": "auroc"}

_MODELS = {
    "lmcr": "Landmark model",
    "deep_lmcr": "Landmark model + network",
    "cnn": "Vital-sign network",
    "cnn_lstm": "CNN-LSTM",
    "static": "CREST static",
    "dynamic": "CREST dynamic",
    "temporal": "CREST temporal",
    "crest": "CREST combined",
    "xgboost": "Boosted trees",
    "ensemble": "Ensemble",
    "linear_svm": "Linear SVM",
    "rbf_svm": "RBF SVM",
    "mlp": "Multilayer perceptron",
}
_OUTCOMES = {"cdi": "C. difficile", "none": "Still in, uninfected"}


def sentence_case(name: str) -> str:
    return (name[:1].upper() + name[1:]).replace("_", " ")


def model_name(model: str) -> str:
    return _MODELS.get(model, sentence_case(model))


def outcome_name(outcome: str) -> str:
    return _OUTCOMES.get(outcome, sentence_case(outcome))


def horizon(site: Row, task: str) -> str:
    if task == "icu":
        return f"{site['icu_horizon_hours']:g} hours"
    return f"{site['cdi_horizon_days']:g} days"


def number_format(spec: str, suffix: str = "") -> Format:
    def formatted(value: float | None) -> str:
        return ABSENT if value is None else format(value, spec).replace("-", "−") + suffix

    return formatted


count = number_format("z,.0f")
tenths = number_format("z,.1f")
hundredths = number_format("z,.2f")
thousandths = number_format("z.3f")
signed = number_format("+z.3f")
whole_percent = number_format("z.0%")
hours = number_format("z,.0f", " h")


def percent(value: float | None) -> str:
    """With a second decimal under 1%, where most risks of C. difficile lie."""
    return number_format("z.2%" if value and abs(value) < 0.01 else "z.1%")(value)


def points(change: float) -> str:
    """A change in risk, in percentage points."""
    size = percent(abs(change)).removesuffix("%")
    return "unchanged" if float(size) == 0 else f"{'▲' if change > 0 else '▼'} {size}"


def p_value(value: float | None) -> str:
    return "< 0.001" if value is not None and value < 0.001 else thousandths(value)


def interval(row: Row, form: Format, estimate: str = "estimate", prefix: str = "") -> str:
    """An estimate with its interval, where it has one."""
    value, lower, upper = (row.get(key) for key in (estimate, f"{prefix}lower", f"{prefix}upper"))
    return form(value) if lower is None else f"{form(value)} ({form(lower)} to {form(upper)})"


def moment(value: datetime | None) -> str:
    return f"{value.day} {value:%b %Y, %H:%M}" if value else ABSENT


def month(value: date) -> str:
    return f"{value:%b %Y}"
