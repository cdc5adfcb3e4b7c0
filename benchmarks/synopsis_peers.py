"""The aligned and synopsis features in pandas, Polars and tsfresh.

Each takes `readings` (patient_id, concept, value, observed_at, known_at) and `stays`
(int_cdi_stays), and gives one row per admission, hospital day and concept.
"""

import numpy as np
import pandas as pd
import polars as pl
from tsfresh import extract_features
from tsfresh.feature_extraction.feature_calculators import set_property

DAY = pd.Timedelta(days=1)
SUMS = ["readings", "total", "total_1", "count_1", "total_2", "count_2", "moved"]
SUMS += ["increases", "decreases", "turns", "days_read"]
STAY_COLUMNS = ["patient_id", "events_after", "events_until", "first_midnight", "last_scored_day"]


def _in_order(readings: pd.DataFrame, stays: pd.DataFrame) -> tuple[pd.DataFrame, pd.Index]:
    concept, concepts = pd.factorize(readings["concept"])
    rows = readings.assign(concept=concept).merge(
        stays[STAY_COLUMNS].assign(stay=np.arange(len(stays))), on="patient_id"
    )
    rows["day"] = np.ceil((rows["known_at"] - rows["first_midnight"]) / DAY).astype(int)
    rows["series"] = rows["stay"] * len(concepts) + rows["concept"]
    is_own = rows["observed_at"].between(rows["events_after"], rows["events_until"], "right")
    kept = ["series", "day", "known_at", "observed_at", "value", "last_scored_day"]
    rows = rows.loc[is_own & (rows["day"] < rows["last_scored_day"]), kept]
    rows = rows.sort_values(["series", "known_at", "observed_at", "value"], ignore_index=True)
    return rows, concepts


def _keys(series: np.ndarray, stays: pd.DataFrame, concepts: pd.Index) -> dict[str, np.ndarray]:
    return {
        "admission_id": stays["admission_id"].to_numpy()[series // len(concepts)],
        "concept": concepts.to_numpy()[series % len(concepts)],
    }


def with_pandas(readings: pd.DataFrame, stays: pd.DataFrame) -> pd.DataFrame:
    rows, concepts = _in_order(readings, stays)
    change = rows["value"].diff().where(rows["series"].diff() == 0).round(6)
    direction = np.sign(change).where(change != 0)
    before = direction.groupby(rows["series"]).ffill().shift()
    rows = rows.assign(
        moved=change.abs(), increases=change > 0, decreases=change < 0, turns=direction * before < 0
    )
    days = rows.groupby(["series", "day"], sort=False, as_index=False).agg(
        readings=("value", "size"),
        total=("value", "sum"),
        lowest=("value", "idxmin"),
        highest=("value", "idxmax"),
        first=("known_at", "first"),
        last=("known_at", "last"),
        last_scored_day=("last_scored_day", "first"),
        **{name: (name, "sum") for name in ("moved", "increases", "decreases", "turns")},
    )
    weight, is_first = days["day"].clip(lower=1), days["series"].diff() != 0
    for power in (1, 2):
        days[f"total_{power}"] = days["total"] * weight**power
        days[f"count_{power}"] = days["readings"] * weight**power
    days["days_read"] = (is_first | (weight.diff() != 0)).astype(int)
    series = days.groupby("series", sort=False)
    state = (
        series[SUMS].cumsum().assign(first=series["first"].transform("first"), last=days["last"])
    )
    for name, row, running in (("min", "lowest", "cummin"), ("max", "highest", "cummax")):
        extreme = rows.loc[days[row], ["value", "known_at"]].reset_index(drop=True)
        best = extreme["value"].groupby(days["series"]).transform(running)
        state[f"{name}_value"] = best
        state[name] = extreme["known_at"].where(is_first | (best.diff() != 0)).ffill()

    start = (days["day"] + 1).clip(lower=2).to_numpy()
    stop = series["day"].shift(-1).fillna(days["last_scored_day"]).to_numpy(int)
    repeats = np.maximum(stop - start + 1, 0)
    source = np.repeat(np.arange(len(days)), repeats)
    day = np.arange(len(source)) + np.repeat(start - (repeats.cumsum() - repeats), repeats)
    state, numbers = state.take(source).reset_index(drop=True), days["series"].to_numpy()[source]
    stay = stays[["admitted_at", "first_midnight"]].take(numbers // len(concepts))
    admitted = stay["admitted_at"].to_numpy()
    length = stay["first_midnight"].to_numpy() + (day - 1) * DAY.to_timedelta64() - admitted
    means = pd.Series(
        (days["total"] / days["readings"]).to_numpy(), days["series"] * 4096 + days["day"]
    )
    pairs = state["increases"] + state["decreases"] - 1
    return state[["min_value", "max_value", "increases", "decreases", "readings"]].assign(
        **_keys(numbers, stays, concepts),
        hospital_day=day,
        **{f"lag_{k}": means.reindex(numbers * 4096 + day - k).to_numpy() for k in range(1, 6)},
        mean_value=state["total"] / state["readings"],
        linear_mean=state["total_1"] / state["count_1"],
        quadratic_mean=state["total_2"] / state["count_2"],
        **{
            f"{name}_time": ((state[name] - admitted) / length).clip(lower=0)
            for name in ("first", "last", "min", "max")
        },
        mean_abs_change=state["moved"] / (state["readings"] - 1),
        direction_change_ratio=state["turns"] / pairs.where(pairs > 0),
        readings_per_day=state["readings"] / (day - 1),
        missing_day_share=1 - state["days_read"] / (day - 1),
    )


def with_polars(readings: pl.DataFrame, stays: pl.DataFrame) -> pl.DataFrame:
    c = pl.col
    numbered = stays.lazy().with_row_index("stay")
    concepts = readings["concept"].unique().to_frame().with_row_index("number").lazy()
    is_first = c("series").ne_missing(c("series").shift())
    change = pl.when(~is_first).then(c("value").diff().round(6))
    direction = pl.when(is_first).then(0).when(c("change") != 0).then(c("change").sign())
    weight = c("day").clip(lower_bound=1)
    days = (
        readings.lazy()
        .join(numbered.select("stay", *STAY_COLUMNS), on="patient_id")
        .with_columns(
            day=((c("known_at") - c("first_midnight")) / pl.duration(days=1)).ceil().cast(int)
        )
        .filter(
            c("observed_at").is_between("events_after", "events_until", "right"),
            c("day") < c("last_scored_day"),
        )
        .join(concepts, on="concept")
        .select("day", "known_at", "observed_at", "value", series=c("stay") * 1024 + c("number"))
        .sort("series", "known_at", "observed_at", "value")
        .with_columns(change=change)
        .with_columns(turn=direction * direction.forward_fill().shift() < 0)
        .group_by("series", "day", maintain_order=True)
        .agg(
            readings=pl.len().cast(int),
            total=c("value").sum(),
            min_value=c("value").min(),
            max_value=c("value").max(),
            min=pl.when(c("value") == c("value").min()).then("known_at").min(),
            max=pl.when(c("value") == c("value").max()).then("known_at").min(),
            first=c("known_at").first(),
            last=c("known_at").last(),
            moved=c("change").abs().sum(),
            increases=(c("change") > 0).sum().cast(int),
            decreases=(c("change") < 0).sum().cast(int),
            turns=c("turn").sum(),
        )
        .with_columns(
            *((c("total") * weight**power).alias(f"total_{power}") for power in (1, 2)),
            *((c("readings") * weight**power).alias(f"count_{power}") for power in (1, 2)),
            days_read=(is_first | (weight.diff() != 0)).cast(int),
            mean=c("total") / c("readings"),
        )
        .with_columns(
            c(SUMS).cum_sum().over("series"),
            c("min_value").cum_min().over("series"),
            c("max_value").cum_max().over("series"),
            *(
                pl.when(c("series") == c("series").shift(k))
                .then(c(name).shift(k))
                .alias(f"{name}_{k}")
                for k in range(5)
                for name in ("day", "mean")
            ),
            first=pl.when(is_first).then("first").forward_fill(),
            next_day=pl.when(c("series") == c("series").shift(-1)).then(c("day").shift(-1)),
            stay=c("series") // 1024,
            number=c("series") % 1024,
        )
        .with_columns(
            pl.when(is_first | (c(f"{name}_value").diff() != 0)).then(name).forward_fill()
            for name in ("min", "max")
        )
    )
    day, pairs = c("hospital_day"), c("increases") + c("decreases") - 1
    length = c("first_midnight") + pl.duration(days=day - 1) - c("admitted_at")
    scored = pl.int_ranges(weight + 1, pl.coalesce("next_day", "last_scored_day") + 1)
    return (
        days.join(numbered, on="stay")
        .join(concepts, on="number")
        .with_columns(hospital_day=scored)
        .explode("hospital_day")
        .drop_nulls("hospital_day")
        .select(
            *["admission_id", "hospital_day", "concept", "min_value", "max_value"],
            *["increases", "decreases", "readings"],
            *(
                pl.coalesce(
                    pl.when(c(f"day_{back}") == day - k).then(f"mean_{back}") for back in range(k)
                ).alias(f"lag_{k}")
                for k in range(1, 6)
            ),
            *(
                ((c(name) - c("admitted_at")) / length).clip(lower_bound=0).alias(f"{name}_time")
                for name in ("first", "last", "min", "max")
            ),
            mean_value=c("total") / c("readings"),
            linear_mean=c("total_1") / c("count_1"),
            quadratic_mean=c("total_2") / c("count_2"),
            mean_abs_change=c("moved") / (c("readings") - 1),
            direction_change_ratio=pl.when(pairs > 0).then(c("turns") / pairs),
            readings_per_day=c("readings") / (day - 1),
            missing_day_share=1 - c("days_read") / (day - 1),
        )
        .collect()
    )


@set_property("fctype", "combiner")
@set_property("input", "pd.Series")
def _beyond_tsfresh(x: pd.Series, param: object) -> list[tuple[str, float]]:
    """What tsfresh has no calculator for. The index is in days since the first midnight."""
    values, known = x.to_numpy(), x.index.to_numpy()
    day = np.maximum(np.ceil(known), 1)
    directions = np.sign(np.diff(values).round(6))
    directions = directions[directions != 0]
    return [
        ("linear_mean", values @ day / day.sum()),
        ("quadratic_mean", values @ day**2 / (day @ day)),
        ("first_time", known[0]),
        ("last_time", known[-1]),
        ("min_time", known[values.argmin()]),
        ("max_time", known[values.argmax()]),
        ("increases", np.count_nonzero(directions > 0)),
        ("decreases", np.count_nonzero(directions < 0)),
        ("turns", np.count_nonzero(np.diff(directions))),
        ("days_read", np.count_nonzero(np.diff(day)) + 1),
    ]


def with_tsfresh(readings: pd.DataFrame, stays: pd.DataFrame, processes: int) -> pd.DataFrame:
    """The synopsis alone, on one window a day: `roll_time_series` would make one a reading."""
    rows, concepts = _in_order(readings, stays)
    midnights = stays["first_midnight"].to_numpy()
    known = (rows["known_at"] - midnights[rows["series"] // len(concepts)]) / DAY
    start = (rows["day"] + 1).clip(lower=2)
    source = rows.index.repeat(rows["last_scored_day"] - start + 1)
    ids = (rows["series"] * 4096 + start)[source]
    ids += ids.groupby(level=0).cumcount().to_numpy()
    windows = pd.DataFrame(
        {"id": ids.to_numpy(), "order": source, "x": rows["value"].to_numpy()[source]},
        index=known.to_numpy()[source],
    )
    own = {"minimum": "min_value", "maximum": "max_value", "mean": "mean_value"}
    own |= {"length": "readings", "mean_abs_change": "mean_abs_change"}
    found = extract_features(
        windows,
        default_fc_parameters=dict.fromkeys(own) | {_beyond_tsfresh: [{}]},
        column_id="id",
        column_sort="order",
        n_jobs=processes,
        disable_progressbar=True,
    )
    found = found.rename(columns=lambda name: name.rpartition("__")[2]).rename(columns=own)
    series, day = np.divmod(found.index.to_numpy(), 4096)
    admitted = ((stays["admitted_at"] - midnights) / DAY).to_numpy()[series // len(concepts)]
    for name in ("first_time", "last_time", "min_time", "max_time"):
        found[name] = ((found[name] - admitted) / (day - 1 - admitted)).clip(lower=0)
    pairs = found["increases"] + found["decreases"] - 1
    return found.assign(
        **_keys(series, stays, concepts),
        hospital_day=day,
        direction_change_ratio=found["turns"] / pairs.where(pairs > 0),
        readings_per_day=found["readings"] / (day - 1),
        missing_day_share=1 - found["days_read"] / (day - 1),
    ).drop(columns=["turns", "days_read"])
