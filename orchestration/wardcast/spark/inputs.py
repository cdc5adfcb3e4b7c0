"""Having the executors read the contract's tables, from Parquet or from the lakehouse's catalog."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import reduce
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.errors import AnalysisException, PySparkTypeError
from pyspark.sql import Column as Expression
from pyspark.sql import DataFrame, SparkSession, types
from pyspark.sql import functions as sql
from pyspark.sql.pandas.types import from_arrow_schema

from wardcast.errors import WardcastError
from wardcast.loading.files import File, find_files, match_columns
from wardcast.loading.forgotten import IDENTIFYING
from wardcast.loading.scans import fault
from wardcast.loading.tables import Column, Table
from wardcast.loading.text_values import NO, YES, words_for_nothing
from wardcast.settings import Settings
from wardcast.spark.config import PATTERN_SIGNS

# The name of a table of a catalog, or Parquet files.
Origin = str | Sequence[File]

_MOST_DRIVER_BYTES = 2**30
_STORED_AS = {
    "time": (types.TimestampType, types.TimestampNTZType, types.DateType, types.NullType),
    "number": (types.NumericType, types.NullType),
}


def origins(
    tables: Sequence[Table], named: Mapping[str, str], settings: Settings
) -> dict[Table, Origin]:
    """The tables that the executors read. The driver loads any other, as on a DuckDB site."""
    names = [table.name for table in tables]
    for name in named.keys() - names:
        raise WardcastError(f"spark.yml lists {name}, which is none of {', '.join(names)}.")
    found: dict[Table, Origin] = {}
    for table in tables:
        if table.is_mapped(settings):
            continue
        if table.name in named:
            found[table] = named[table.name]
            continue
        files = find_files(Path(settings["data_path"]).resolve(), table.path)
        if files and all(file.is_parquet and _is_typed(table, file) for file in files):
            found[table] = files
        elif sum(file.path.stat().st_size for file in files) > _MOST_DRIVER_BYTES:
            raise WardcastError(
                f"The files of {table.name} are too large for the driver to read, and the "
                "executors read only Parquet with times and numbers stored as such, to the "
                "microsecond at most. Export all of its files in that form."
            )
    return found


def read_table(
    spark: SparkSession, table: Table, origin: Origin, settings: Settings
) -> tuple[DataFrame, list[str]]:
    """The rows as DuckDB's loader would give them, and the optional columns that none has."""
    parts = []
    given: set[str] = set()
    for stored, file_name, file in _layouts(spark, origin):
        positions = match_columns(table, stored.columns, file)
        if name := _mistyped(table, stored.schema, file):
            raise WardcastError(
                f"In {file.name}, {name} is not stored as a time or number. Cast it in a view, and "
                "name that view in spark.yml."
            )
        given |= positions.keys()
        plain = stored.select("*", file_name).toDF(*map(str, range(len(stored.columns))), "_file")
        fields = {name: plain.schema[position] for name, position in positions.items()}
        parts.append(_typed(plain, table, fields, settings["timezone"]))
    rows = reduce(DataFrame.union, parts)
    if table.forgets:
        whose = next(name for name in IDENTIFYING if name in rows.columns)
        forgotten = sql.broadcast(spark.table("registry.forgotten"))
        digest = sql.sha2(sql.concat(sql.lit(IDENTIFYING[whose]), whose), 256)
        rows = rows.join(forgotten, digest == forgotten["digest"], "anti")
    return rows, [column.name for column in table.columns if column.name not in given]


def _file_schema(file: File) -> pa.Schema:
    try:
        with pq.ParquetFile(file.path, coerce_int96_timestamp_unit="us") as parquet:
            return parquet.schema_arrow.remove_metadata()
    except pa.ArrowInvalid:
        raise WardcastError(
            f"{file.name} cannot be read. It is damaged, or is not Parquet. Export it again."
        ) from None


def _is_typed(table: Table, file: File) -> bool:
    """Whether Spark can read the file, and has no text to parse in it."""
    schema = _file_schema(file)
    if any(getattr(stored, "unit", None) == "ns" for stored in schema.types):
        return False
    try:
        return not _mistyped(table, from_arrow_schema(schema), file)
    except PySparkTypeError:
        return False


def _mistyped(table: Table, schema: types.StructType, file: File) -> str | None:
    positions = match_columns(table, schema.names, file)
    for column in table.columns:
        if column.name in positions and not isinstance(
            schema[positions[column.name]].dataType, _STORED_AS.get(column.kind, object)
        ):
            return column.name
    return None


def _layouts(spark: SparkSession, origin: Origin) -> list[tuple[DataFrame, Expression, File]]:
    """Each set of rows that is stored alike, with each row's file, and one to name in errors."""
    if isinstance(origin, str):
        try:
            return [(spark.table(origin), sql.lit(origin), File(Path(origin), Path()))]
        except AnalysisException as error:
            raise WardcastError(f"spark.yml names an unreadable table. {error}") from None
    alike = defaultdict(list)
    for file in origin:
        alike[str(_file_schema(file))].append(file)
    path = sql.expr("url_decode(replace(_metadata.file_path, '+', '%2B'))")
    name = sql.substr(path, sql.lit(len(f"file:{origin[0].root}/") + 1))
    return [(_read_files(spark, files), name, files[0]) for files in alike.values()]


def _read_files(spark: SparkSession, files: Sequence[File]) -> DataFrame:
    # Spark takes a column that has no type, because it has no values, for whole numbers.
    untyped = [field.name for field in _file_schema(files[0]) if pa.types.is_null(field.type)]
    rows = spark.read.parquet(*map(_literal_path, files))
    return rows.withColumns(dict.fromkeys(untyped, sql.lit(None)))


def _literal_path(file: File) -> str:
    return "file:" + PATTERN_SIGNS.sub(r"\\\g<0>", str(file.path))


def _typed(
    rows: DataFrame, table: Table, fields: Mapping[str, types.StructField], timezone: str
) -> DataFrame:
    selected, faults = [], [sql.lit(None).cast("string")]
    for column in table.columns:
        field = fields.get(column.name)
        stored = field.dataType if field else types.NullType()
        cell = _cell(rows[field.name] if field else sql.lit(None), stored, column)
        value = _value(cell, stored, column, timezone).cast(column.data_type)
        selected.append(value.alias(column.name))
        if column.data_type == "timestamp":
            is_date = value.isNotNull() & isinstance(stored, types.DateType)
            selected.append(is_date.alias(f"{column.name}_is_date"))
        if column.kind in ("number", "boolean"):
            faults.append(sql.when(cell.isNotNull() & value.isNull(), fault(column)))
    return rows.select(*selected, "_file", sql.coalesce(*faults).alias("_unreadable"))


def _cell(given: Expression, stored: types.DataType, column: Column) -> Expression:
    """Trimmed, and null where it is empty."""
    if isinstance(stored, types.StringType):
        trimmed = sql.btrim(given, sql.lit(" \xa0"))
        return sql.when(~trimmed.isin(*words_for_nothing(column)), trimmed)
    return sql.when(~sql.isnan(given), given) if isinstance(stored, types.FractionalType) else given


def _value(cell: Expression, stored: types.DataType, column: Column, timezone: str) -> Expression:
    if isinstance(stored, types.NullType):
        return cell
    if column.kind == "number":
        return sql.when(sql.abs(cell.cast("double")) < float("inf"), cell)
    if column.kind == "time" and isinstance(stored, types.TimestampType):
        return sql.from_utc_timestamp(cell, timezone)
    if column.kind != "time" and isinstance(stored, types.FractionalType):
        # Data frames store whole-number identifiers as floats once one of them is missing.
        whole = cell.try_cast("decimal(38, 0)")
        cell = sql.when(cell == whole, whole.cast("string")).otherwise(cell.cast("string"))
    if column.kind == "boolean":
        word = sql.lower(cell.cast("string"))
        return sql.when(word.isin(*YES), True).when(word.isin(*NO), False)
    return cell
