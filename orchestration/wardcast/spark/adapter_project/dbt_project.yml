# dbt asks every adapter for a project. This one has no macros but those of dbt-spark.
name: dbt_wardcast_spark
config-version: 2
