version: 2

models:
  - name: evidence_estimates
    description: >-
      Every bootstrapped estimate in one long working table, computed once and cut up by the
      evidence marts. It is not published.

  - name: model_performance
    description: >-
      How well each model predicts, on the cohort's scores whose outcome can no longer change. One
      row per task, model, split and metric.
    data_tests:
      - unique_key:
          arguments:
            columns: [task, model, split, metric]
      - every_row:
          name: model_performance_intervals_are_ordered
          arguments:
            condition: lower < upper
    columns:
      - &is_champion
        name: is_champion
        description: Whether this is the model that the task's alerts and worklist use.
      - &split
        name: split
        description: >-
          `cross_validation` for patients the model was trained on, each scored by the fold model
          that left them out; `test` for patients it never saw.
      - name: metric
        description: >-
          `auroc_global` (the AUROC within each time, averaged by the number at risk), `auroc` (all
          times pooled), `auprc`, `brier`, `event_rate`, `mean_risk`, `predicted_over_observed`,
          `calibration_slope`, or the censoring-weighted `auroc_global_ipcw` and `brier_ipcw`.
      - &estimate
        name: estimate
        description: >-
          The metric's value. Null where it is undefined, as an AUROC is without an infection.
      - &lower
        name: lower
        description: >-
          Lower end of the 95% interval from resampling patients. Null if there are too few events.
      - &upper
        name: upper
        description: Upper end of that interval.
      - &row_count
        name: row_count
        description: Scores with a known outcome that the figure rests on.
      - &event_count
        name: event_count
        description: >-
          Those that an infection followed within the horizon. One infection can follow several.
      - &patient_count
        name: patient_count
        description: Patients with at least one of those scores.

  - name: performance_by_time
    description: >-
      Performance at each landmark hour or hospital day. One row per task, model, split, time and
      metric.
    data_tests:
      - unique_key:
          arguments:
            columns: [task, model, split, time_point, metric]
    columns:
      - *is_champion
      - *split
      - name: time_point
        description: The landmark hour (ICU) or the hospital day (C. difficile).
      - name: metric
        description: >-
          `auroc`, `brier`, `event_rate`, `mean_risk`, `predicted_over_observed`, or the
          censoring-weighted `auroc_ipcw` and `brier_ipcw`.
      - *estimate
      - *lower
      - *upper
      - *row_count
      - *event_count
      - *patient_count

  - name: performance_by_subgroup
    description: >-
      Performance by sex, age, ethnicity and unit, with all times pooled. One row per task, model,
      split, subgroup and metric.
    data_tests:
      - unique_key:
          arguments:
            columns: [task, model, split, dimension, subgroup, metric]
    columns:
      - *is_champion
      - *split
      - name: dimension
        description: >-
          What the scores are grouped by: `sex`, `age_band`, `ethnicity` or `unit`.
      - name: subgroup
        description: The group, or `unknown`. A unit is where the patient was when scored.
      - name: metric
        description: >-
          `auroc`, `brier`, `event_rate`, `mean_risk` or `predicted_over_observed`.
      - *estimate
      - *lower
      - *upper
      - *row_count
      - *event_count
      - *patient_count

  - name: model_differences
    description: >-
      Each model less each other model of its task, on the scores that both gave and the same
      resampled patients. One row per task, model, baseline, split, period and metric.
    data_tests:
      - unique_key:
          arguments:
            columns: [task, model, split, baseline_model, period, metric]
    columns:
      - *is_champion
      - *split
      - name: baseline_model
        description: The model whose figure is subtracted.
      - &period
        name: period
        description: >-
          `all`, or the landmark hour or hospital day as text.
      - name: time_point
        description: The landmark hour or hospital day. Null where `period` is `all`.
      - name: metric
        description: >-
          Over all times, the difference in `auroc_global`, `auroc`, `auprc` or `brier`; at one
          time, in `auroc`. `auroc_global_relative_gain` and `auroc_relative_gain` are differences
          as a share of the baseline's figure.
      - *estimate
      - *lower
      - *upper
      - *row_count
      - *event_count
      - *patient_count

  - name: calibration_curves
    description: >-
      Predicted beside observed risk. One row per task, model, split and tenth of the scores.
    data_tests:
      - unique_key:
          arguments:
            columns: [task, model, split, risk_tenth]
    columns:
      - *is_champion
      - *split
      - name: risk_tenth
        description: >-
          From 1, the lowest risks, to 10. Equal risks stay together, so a tenth can be absent.
      - name: mean_risk
        description: The mean predicted risk.
      - name: event_rate
        description: The share of scores that an infection followed. The interval is for this.
      - *lower
      - *upper
      - *row_count
      - *event_count
      - *patient_count

  - name: decision_curves
    description: >-
      The net benefit of acting on each score at or above a threshold, without a silence period. One
      row per task, model, split and threshold.
    data_tests:
      - unique_key:
          arguments:
            columns: [task, model, split, threshold]
    columns:
      - *is_champion
      - *split
      - name: threshold
        description: The risk at which acting is just worth its cost.
      - name: net_benefit
        description: >-
          True positives less false positives times the threshold's odds, per score. Acting on
          nobody gives 0. The interval is for this.
      - *lower
      - *upper
      - name: net_benefit_of_all
        description: The net benefit of acting on every score.

  - name: score_distributions
    description: >-
      How risks are spread, by what followed. One row per task, model, split, outcome and period.
    data_tests:
      - unique_key:
          arguments:
            columns: [task, model, split, outcome, period]
    columns:
      - *is_champion
      - *split
      - name: outcome
        description: >-
          What came first within the horizon: `infection` or `cdi`, `death`, `discharge`, `none` or
          `censored`.
      - *period
      - name: time_point
        description: The landmark hour or hospital day. Null where `period` is `all`.
      - name: row_count
        description: The number of scores.
      - name: mean_risk
        description: Their mean.
      - name: risk_p05
        description: Their 5th percentile.
      - name: risk_p25
        description: Their 25th percentile.
      - name: risk_p50
        description: Their median.
      - name: risk_p75
        description: Their 75th percentile.
      - name: risk_p95
        description: Their 95th percentile.
