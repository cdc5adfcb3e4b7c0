sources:
  - name: run
    schema: refresh
    description: Written by wardcast's hook at the start of each run.
    tables:
      - name: feed
        description: One row, saying whether the data folder was made by the simulator.

  - name: registry
    schema: registry
    description: What a site cannot compute again. No dbt command drops these tables.
    tables:
      - name: issued_scores
      - name: issued_alerts
      - name: runs
      - name: versions
      - name: activations
