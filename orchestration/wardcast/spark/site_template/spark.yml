# How this site uses Spark: see wardcast's docs/spark.md.

# Such as spark://HOST:7077 or yarn. A local master uses this machine alone.
master: local[*]

# A folder for this site's tables, which every executor can reach. Empty means `spark` in the site.
storage:

# Input tables that are not files in data_path, such as
#   monitor_vitals: lake.clinical.monitor_vitals
tables: {}

# Any Spark properties, such as
#   spark.executor.memory: 16g
properties: {}
