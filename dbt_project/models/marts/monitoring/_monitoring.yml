models:
  - name: drift
    description: >-
      The last 28 days against the champion's training period before them. One row per task and
      watched variable, or one for a task whose comparison is withheld.
    data_tests:
      - unique_key:
          arguments: {columns: [task, kind, feature]}
          config: {where: withheld_reason is null}
    columns:
      - &withheld {name: withheld_reason, description: Why the task has no figures; else null.}
      - {name: kind, description: "`score` for the champion's risk, or `feature`."}
      - {name: feature, description: "`risk`, or the feature's name in features.catalog."}
      - {name: recent_after, description: Scores later than this are recent.}
      - {name: reference_patients, description: Patients sampled from the training period.}
      - {name: recent_patients, description: Patients sampled from the recent period.}
      - {name: reference_mean, description: The mean in the training period. A flag counts as 0 or 1.}
      - {name: recent_mean, description: The recent mean.}
      - name: psi
        description: >-
          The population stability index of the recorded values, over the training period's tenths.
          Null unless 20 patients have a value in each period.
      - name: psi_by_chance
        description: The index that so many patients exceed once in a thousand without any drift.
      - {name: reference_missing_share, description: The share of training rows without a value.}
      - {name: recent_missing_share, description: The share of recent rows without a value.}
      - {name: values_drifted, description: "Whether `psi` is at least 0.2, and above `psi_by_chance`."}
      - name: missingness_drifted
        description: Whether the missing share has moved by at least 0.1, and by more than chance.

  - name: calibration_by_month
    description: >-
      The champion's predicted risk beside what followed, as outcomes settle. One row per task and
      each of the last 24 months, or one for a task whose figures are withheld.
    data_tests:
      - unique_key: {arguments: {columns: [task, month]}, config: {where: withheld_reason is null}}
    columns:
      - *withheld
      - {name: month, description: The first day of the month in which the scores were given.}
      - {name: score_count, description: "The month's scores in the cohort, settled or not."}
      - {name: settled_share, description: The share of them whose outcome can no longer change.}
      - &row_count {name: row_count, description: "Scores with a settled, uncensored outcome."}
      - &event_count {name: event_count, description: Those that an infection followed in the horizon.}
      - &patient_count {name: patient_count, description: Patients with at least one of those scores.}
      - {name: mean_risk, description: Their mean predicted risk.}
      - {name: event_rate, description: The share of them that an infection followed.}
      - &lower
        name: lower
        description: Lower end of its 95% interval from resampling patients. Null with few events.
      - &upper {name: upper, description: Upper end of that interval.}
      - {name: predicted_over_observed, description: "`mean_risk` over `event_rate`; ideally 1."}
      - {name: predicted_over_observed_lower, description: Lower end of its 95% interval.}
      - {name: predicted_over_observed_upper, description: Upper end of that interval.}

  - name: prospective_performance
    description: >-
      How the scores did that were published while their horizon was still open, each as it was
      first published. One row per task, model version and metric.
    data_tests:
      - unique_key: {arguments: {columns: [task, model_version, metric]}}
    columns:
      - {name: model_version, description: "The version that gave the scores, or `all`."}
      - name: metric
        description: >-
          `auroc_global`, `auroc`, `brier`, `event_rate`, `mean_risk` or `predicted_over_observed`,
          as in model_performance.
      - {name: estimate, description: The metric's value. Null where it is undefined.}
      - *lower
      - *upper
      - {name: first_scored_at, description: The time of the earliest score that is judged.}
      - {name: last_scored_at, description: The time of the latest.}
      - *row_count
      - *event_count
      - *patient_count
