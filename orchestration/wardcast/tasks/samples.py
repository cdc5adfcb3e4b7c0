"""Drawing at most so many training rows, each with the `weight` that it is to be fitted with.

A hash decides, so every engine draws the same rows, and none has to hand over the rest.
"""

import ibis
from ibis import _


def whole_patients(rows: ibis.Table, limit: int, seed: int) -> ibis.Table:
    """Patients drawn without regard to their outcome, for models that take no weights."""
    if rows.count().execute() > limit:
        sizes = rows.group_by("patient_id").aggregate(size=_.count())
        order = [_draw(seed, sizes["patient_id"]), "patient_id"]
        drawn = sizes.mutate(so_far=_["size"].cumsum(order_by=order)).filter(_.so_far <= limit)
        rows = rows.semi_join(drawn, "patient_id")
    return _weighted(rows, 1)


def events_first(rows: ibis.Table, limit: int, seed: int) -> ibis.Table:
    """Every event, unless they would fill over half of the sample, and other rows for the rest."""
    counts = dict(rows.group_by("event").aggregate(size=_.count()).execute().to_numpy())
    events, others = int(counts.get(True, 0)), int(counts.get(False, 0))
    if events + others <= limit:
        return _weighted(rows, 1)
    kept_events = min(events, max(limit // 2, limit - others))
    key = _.stay_id + " " + _["time"].cast("int64").cast("string")
    strata = ((True, events, kept_events), (False, others, limit - kept_events))
    return ibis.union(
        *(
            _weighted(
                rows.filter(_.event == kind).order_by(_draw(seed, key)).limit(kept), of / kept
            )
            for kind, of, kept in strata
            if kept
        )
    )


def _draw(seed: int, key: ibis.ir.StringValue) -> ibis.ir.StringValue:
    return (f"{seed} " + key).hexdigest("md5")


def _weighted(rows: ibis.Table, weight: float) -> ibis.Table:
    # Spark would read a bare number as a decimal.
    return rows.mutate(weight=ibis.literal(str(float(weight))).cast("float64"))
