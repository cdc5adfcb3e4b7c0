wardcast:
  target: warehouse
  outputs:
    warehouse:
      type: duckdb
      # Beside this file, wherever dbt is started and wherever the site is moved.
      path: "{{ flags.PROFILES_DIR }}/warehouse.duckdb"
      # DuckDB uses every core for one model, and one model at a time bounds memory.
      threads: 1
      config_options:
        autoinstall_known_extensions: false
        preserve_insertion_order: false
      settings:
        enable_progress_bar: false
      plugins:
        - module: wardcast.plugin
          alias: wardcast
