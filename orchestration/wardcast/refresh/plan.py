"""The table `refresh.plan`, which tells the `refreshed` materialization what each model needs."""

import json
from collections.abc import Mapping
from functools import cache

import pandas as pd
from duckdb import DuckDBPyConnection

from wardcast.hashing import digest
from wardcast.refresh.signatures import model_signatures, table_hash
from wardcast.registry import transaction
from wardcast.run import Node, Run, is_built
from wardcast.site import Site
from wardcast.sql import identifier

_FINGERPRINTS = "model.wardcast.patient_fingerprints"

_PLAN_COLUMNS = ["model", "signature", "action", "also_reads"]
_TABLES = """
create table if not exists refresh.plan (model varchar, signature varchar);
create table if not exists refresh.state (
    inputs varchar, outcome varchar, valid_until timestamp, is_finished boolean
);
"""


def plan_run(connection: DuckDBPyConnection, site: Site, run: Run) -> None:
    connection.execute(_TABLES)
    signatures = model_signatures(connection, site, run)
    inputs = digest(
        signatures,
        run.settings,
        [table_hash(connection, table) for table in ("loaded.ledger", "refresh.feed")],
    )
    if _nothing_is_new(connection, run, inputs):
        connection.execute("update refresh.plan set action = 'keep'")
        return
    before = dict(connection.sql("select model, signature from refresh.plan").fetchall())
    recorded = connection.sql(
        "select table_name from duckdb_tables() where schema_name = 'refresh'"
    )
    state_tables = {name for (name,) in recorded.fetchall()}
    lineages = _lineages(run)
    trackable = _trackable(run, lineages)
    crossing = {
        model["unique_id"]: model["relation_name"]
        for model in run.models
        if model["config"]["meta"].get("crosses_patients")
    }
    plan = []
    with transaction(connection) as cursor:
        for model in run.models:
            unique_id, state = model["unique_id"], f"built_{model['name']}"
            signature: str | None = signatures[unique_id]
            is_stale = run.is_full_refresh or before.get(unique_id) != signature
            action = "build"
            if unique_id in run.selected and unique_id not in trackable:
                signature, is_stale = None, True
            elif _is_per_patient(model):
                action = "update" if state in state_tables and not is_stale else "track"
            if is_stale and state in state_tables:
                cursor.execute(f"drop table refresh.{identifier(state)}")
            also_reads = sorted(crossing[name] for name in lineages[unique_id] & crossing.keys())
            plan.append((unique_id, signature, action, json.dumps(also_reads)))
        cursor.register(
            "planned", pd.DataFrame(plan, columns=_PLAN_COLUMNS).astype({"signature": "string"})
        )
        cursor.execute("create or replace table refresh.plan as from planned")
        cursor.execute("delete from refresh.state")
        cursor.execute("insert into refresh.state values (?, null, null, false)", [inputs])


def is_kept_whole(connection: DuckDBPyConnection) -> bool:
    """Whether this run found nothing new."""
    return not connection.sql("from refresh.plan where action != 'keep'").fetchall()


def record_success(connection: DuckDBPyConnection) -> None:
    connection.execute(
        """
        update refresh.state set is_finished = true, outcome = ?,
            valid_until = (select next_future_at from staging.data_clock)
        """,
        [_registry_state(connection)],
    )


def _nothing_is_new(connection: DuckDBPyConnection, run: Run, inputs: str) -> bool:
    # A site's own mapping may read anything, so only running it shows whether that changed.
    has_own_mapping = any(
        not parent.startswith(("model.wardcast.", "source.wardcast."))
        for model in run.models
        if model["package_name"] == "wardcast"
        for parent in model["depends_on"]["nodes"]
    )
    if run.is_full_refresh or run.is_empty or run.settings["retrain"] or has_own_mapping:
        return False
    last_success = connection.execute(
        """
        from refresh.state
        where is_finished and inputs = ? and outcome = ?
            and coalesce(timezone(?, now()) < valid_until, true)
        """,
        [inputs, _registry_state(connection), run.settings["timezone"]],
    )
    return last_success.fetchone() is not None


def _registry_state(connection: DuckDBPyConnection) -> str:
    tables = ("versions", "activations", "forgotten")
    return digest([table_hash(connection, f"registry.{table}") for table in tables])


def _is_per_patient(model: Node) -> bool:
    return bool(model["config"]["meta"].get("per_patient"))


def _lineages(run: Run) -> dict[str, frozenset[str]]:
    """Each model with all the models that it is made from."""
    models = {model["unique_id"]: model for model in run.models}

    @cache
    def lineage(unique_id: str) -> frozenset[str]:
        parents = [node for node in models[unique_id]["depends_on"]["nodes"] if node in models]
        return frozenset([unique_id]).union(*map(lineage, parents))

    return {name: lineage(name) for name in models}


def _trackable(run: Run, lineages: Mapping[str, frozenset[str]]) -> set[str]:
    """Models whose whole lineage is built in this run, with the fingerprints among it."""
    left_out = {model["unique_id"] for model in run.models if is_built(model)} - set(run.selected)
    return {
        name
        for name, lineage in lineages.items()
        if not run.is_empty and _FINGERPRINTS in lineage and not lineage & left_out
    }
