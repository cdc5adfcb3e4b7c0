models:
  - name: cdi_learners
    description: One row per C. difficile model, fold and candidate, showing which learner won.
    data_tests:
      - unique_key:
          arguments: {columns: [model, fold, learner], nullable: [setting]}
    columns:
      - &fold
        name: fold
        description: The fold that this fold model leaves out, and so scores.
      - name: learner
        description: >-
          `logistic_regression`, `linear_svm`, `rbf_svm`, `random_forest`, `average` (for
          `crest`) or `lasso`.
      - name: setting
        description: The candidate's regularisation; empty for averaging.
      - name: auc
        description: Out-of-fold AUC in the other folds, as a mean weighted by their events.
      - name: is_chosen
        description: True for the candidate with the highest AUC, which scores this fold.

  - name: cdi_selection
    description: One row per first-order model, fold and value tried in feature selection.
    data_tests:
      - unique_key:
          arguments: {columns: [model, fold, parameter, value]}
    columns:
      - *fold
      - name: parameter
        description: "`percentile` for the paper's K, or `gamma` for its robustness criterion."
      - name: value
        description: The percentage of features kept, or how many of ten folds must choose one.
      - name: auc
        description: >-
          Mean validation AUC over the search's ten folds; empty for a gamma that keeps no feature.
          For gamma it is optimistic, since the folds that judge have also voted.
      - name: is_chosen
        description: True for the value in use.

  - name: cdi_selected_features
    description: One row per first-order model, fold and feature that selection kept.
    data_tests:
      - unique_key:
          arguments: {columns: [model, fold, feature]}
    columns:
      - *fold
      - &feature
        name: feature
        description: A column of cdi_static, or CONCEPT__COLUMN of cdi_aligned or cdi_synopsis.
      - name: votes
        description: How many of the search's ten folds ranked it within the best percentile.

  - name: cdi_coefficients
    description: >-
      One row per fold and feature that the `lasso` model reads. The penalty shrinks each effect
      and picks one among correlated features, so these describe the score and not causes.
    data_tests:
      - unique_key:
          arguments: {columns: [model, fold, feature]}
    columns:
      - *fold
      - *feature
      - name: log_odds_ratio
        description: The change in the calibrated log-odds for one more unit of the feature.
      - name: standard_deviation
        description: The feature's spread in training. Times log_odds_ratio, it ranks the features.
