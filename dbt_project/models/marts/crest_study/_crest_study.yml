models:
  - name: crest_study_cohort
    description: >-
      One row per admission, with its place in the CREST paper's case-control sample. Like every
      table of the study, it is empty unless the setting crest_study is on.
    data_tests:
      - unique_key:
          arguments: {columns: [admission_id]}
    columns:
      - name: study_group
        description: >-
          `case`, `control`, or why the admission is left out: `outcome not settled`, `early or
          repeated positive`, `short stay` or `control not drawn`.
      - name: index_day
        description: >-
          The hospital day at whose start features are read for a prediction one day ahead. For a
          case it is the day of the positive specimen; for a control, the day after half the stay
          or after day 5, whichever is later.
      - name: split
        description: "`train` for about 70% of the sampled patients, `test` for the rest."
      - name: fold
        description: Which of the study's five folds a training patient is in.

  - name: crest_study_classifiers
    description: >-
      One row per model, learner, lead time and alignment, judged on the study's test patients.
      One in three is a case and hindsight sets the cut times, so a ward would not see these figures.
    data_tests:
      - unique_key:
          arguments: {columns: [model, learner, days_ahead, alignment]}
    columns:
      - name: learner
        description: &learner >-
          `logistic_regression`, `linear_svm`, `rbf_svm`, `random_forest`, `average` (second order
          only), or `best` for the one that cross-validation chose.
      - name: days_ahead
        description: How many days before the day of diagnosis a case's data ends, from 1 to 5.
      - name: alignment
        description: "`most_recent_days`, or `first_days` for daily means of days 1 to 5."
      - name: auc
        description: Area under the ROC curve.
      - name: precision
        description: The share who are cases, of those whose risk exceeds the training prevalence.
      - name: recall
        description: The share of cases whose risk exceeds the training prevalence.
      - name: f1
        description: Harmonic mean of precision and recall.

  - name: crest_study_roc
    description: One row per corner of each classifier's ROC curve on test patients, one day ahead.
    data_tests:
      - unique_key:
          arguments: {columns: [model, learner, false_positive_rate, true_positive_rate]}
    columns:
      - name: learner
        description: *learner
      - name: false_positive_rate
        description: The share of controls at or above the threshold.
      - name: true_positive_rate
        description: The share of cases at or above the threshold.

  - name: crest_study_selection
    description: One row per first-order model and value tried in feature selection, one day ahead.
    data_tests:
      - unique_key:
          arguments: {columns: [model, parameter, value]}
    columns:
      - name: parameter
        description: "`percentile` for the paper's K, or `gamma` for its robustness criterion."
      - name: value
        description: The percentage of features kept, or how many of ten folds must choose one.
      - name: auc
        description: Validation AUC, as a mean over the searches of the five fold models.
      - name: folds_choosing
        description: How many of the five fold models chose this value.

unit_tests:
  - name: crest_study_follows_the_papers_exclusions_and_cut_times
    model: crest_study_cohort
    overrides:
      vars: {crest_study: true}
    given:
      - input: ref('int_admissions')
        format: csv
        rows: |
          patient_id,admission_id
          1,day_6_case
          2,day_5_positive
          3,day_1_positive
          4,duplicate
          5,five_days
          6,six_days
          7,long
          8,open
      - input: ref('cdi_days')
        format: csv
        rows: |
          admission_id,hospital_day,outcome,outcome_is_settled
          day_6_case,6,cdi,true
          day_5_positive,5,cdi,true
          duplicate,8,censored,true
          five_days,5,discharge,true
          six_days,6,discharge,true
          long,21,death,true
          open,2,none,true
          open,12,censored,false
      - input: ref('cdi_events')
        format: csv
        rows: |
          admission_id
          day_6_case
          day_5_positive
          day_1_positive
          duplicate
    expect:
      format: csv
      rows: |
        admission_id,study_group,index_day
        day_6_case,case,6
        day_5_positive,early or repeated positive,
        day_1_positive,early or repeated positive,
        duplicate,early or repeated positive,
        five_days,short stay,
        six_days,control,6
        long,control,11
        open,outcome not settled,
