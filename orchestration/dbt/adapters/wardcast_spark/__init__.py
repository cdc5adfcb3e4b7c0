"""Where dbt looks for the adapter of a profile whose type is wardcast_spark."""

from wardcast.spark.adapter import PLUGIN as Plugin  # noqa: F401
