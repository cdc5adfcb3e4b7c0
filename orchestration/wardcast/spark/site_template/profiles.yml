wardcast:
  target: spark
  outputs:
    spark:
      # dbt-spark on a session of its own, which spark.yml describes.
      type: wardcast_spark
      site: "{{ flags.PROFILES_DIR }}"
      # How many models are built at once.
      threads: 1
