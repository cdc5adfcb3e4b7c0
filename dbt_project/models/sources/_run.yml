sources:
  - name: run
    schema: refresh
    description: Written by wardcast's hook at the start of each run.
    tables:
      - name: feed
        description: One row, saying whether the data folder was made by the simulator.
