models:
  - name: issued_scores
    description: >-
      Append-only: each champion score as it was published, whatever was corrected later. One row
      per task, stay, scoring time and revision.
    data_tests:
      - unique_key: {arguments: {columns: [task, stay_id, scored_at, revision]}}
    columns:
      - &scored_at {name: scored_at, description: The time that the score is for.}
      - name: revision
        description: >-
          1 as first published. A score gets another revision if it changes while it is current.
      - &risk {name: risk, description: The risk that was published.}
      - name: is_prospective
        description: >-
          Whether it was current when published: the patient was still at risk, and it was their
          latest score or newer than the previous publication.
      - &issued_at {name: issued_at, description: "When it was published, on the hospital's clock."}
      - &as_of {name: as_of, description: The moment up to which the data was complete then.}
      - &publication {name: publication, description: The publication that first held this row.}

  - name: issued_alerts
    description: >-
      Append-only: the alerts to act on, each published once, while its score was current, and never
      within the silence period of another for the same stay. One row per alert.
    data_tests:
      - unique_key: {arguments: {columns: [alert_id]}}
    columns:
      - {name: alert_id, description: The alert's key in marts.alerts when it was issued.}
      - *scored_at
      - *risk
      - {name: threshold, description: The threshold that was in force.}
      - *issued_at
      - *as_of
      - *publication

  - name: run_history
    description: One row per run and stage, up to the run that made this publication.
    data_tests:
      - unique_key: {arguments: {columns: [run_id, stage]}}
    columns:
      - {name: run_id, description: "dbt's invocation_id, as in its logs."}
      - {name: started_at, description: "When the run started, in UTC."}
      - name: status
        description: >-
          published, unchanged (nothing new to publish), built (a partial run, or the one making
          this publication), failed, or unfinished (stopped before its models were done).
      - {name: stage, description: "loading, a schema of models, tests or publishing."}
      - {name: seconds, description: The time that the stage took.}

  - name: feed_freshness
    description: One row per input table that has rows.
    data_tests:
      - unique_key: {arguments: {columns: [source_table]}}
    columns:
      - {name: source_table, description: The table of the input contract.}
      - {name: row_count, description: Its rows.}
      - name: latest_at
        description: Its latest time, among patients with no time in it that is later than as_of.
      - {name: hours_behind, description: Hours from that time to as_of.}

  - name: model_versions
    description: One row per stored version, which is all of a task's models trained together.
    data_tests:
      - unique_key: {arguments: {columns: [model_version]}}
    columns:
      - {name: state, description: "in use, challenger (never used) or retired."}
      - {name: origin, description: "trained, imported, or recalibrated from another version."}
      - {name: created_at, description: "When this site stored it, in UTC."}
      - {name: champion, description: Its model that ranked best in cross-validation.}
      - name: champion_auroc
        description: >-
          That model's out-of-fold AUROC (AUROC_global for icu) on the rows that it was trained on.
      - {name: comparison, description: How it did against the version that it was to replace.}
      - {name: data_as_of, description: The as_of of the data that last trained or calibrated it.}
      - {name: is_simulated, description: Whether it was trained on simulated patients.}
      - {name: training_patients, description: The patients that it was trained on.}
      - {name: training_rows, description: Their settled rows.}
      - {name: training_event_rows, description: Those with an infection within the horizon.}
      - {name: code_version, description: The release of wardcast that trained it.}
      - {name: seed, description: The seed of its random draws.}
      - {name: settings, description: "The site's settings then, as JSON."}
