models:
  - name: icu_risk
    description: >-
      The risk of an ICU-acquired infection within the horizon, before death or discharge. One row
      per row of features.icu_landmarks and trained model.
    data_tests:
      - &key {unique_key: {arguments: {columns: [icu_stay_id, landmark_hour, model]}}}
      - every_row: {arguments: {condition: risk between 0 and 1 and risk is not null}}
    columns:
      - &hour {name: landmark_hour, description: Hours since ICU entry.}
      - &at {name: landmark_at, description: The time of the score. It saw nothing known later.}
      - &risk {name: risk, description: "A probability, from 0 to 1."}
      - &champion {name: is_champion, description: Whether this is the model to act on.}
      - name: split
        description: >-
          cross_validation for a patient who was trained on, and is scored by the fold model that
          left them out; test for any other.

  - name: icu_risk_outside_cohort
    description: >-
      Risks that a ward is shown but the landmark cohort leaves out, and on which no model is
      trained or judged. One row per ICU stay, scoring time and trained model.
    data_tests:
      - *key
    columns:
      - *hour
      - *at
      - *risk
      - *champion
      - name: reason
        description: >-
          after last landmark (scored with the last landmark's model), or after onset (the onset
          was not yet known, and was later dated back to before this time).

  - name: risk_reasons
    description: >-
      The features that raise each champion score most. They are associations, not causes. One row
      per task, stay, scoring time and rank.
    data_tests:
      - unique_key: {arguments: {columns: [task, stay_id, scored_at, reason_rank]}}
    columns:
      - {name: scored_at, description: The time of the score.}
      - {name: reason_rank, description: 1 for the feature that raises the score most.}
      - {name: feature, description: The feature's name in features.catalog.}
      - {name: feature_value, description: "Its value then, or null if it was not recorded."}
      - {name: reason, description: The feature and its value in clinical words.}

  - name: model_status
    description: One row per task and model, trained or not.
    data_tests:
      - unique_key: {arguments: {columns: [task, model]}}
      - every_row: {arguments: {condition: is_trained = (reason is null)}}
    columns:
      - {name: is_trained, description: Whether the version in use has this model.}
      - {name: is_risk, description: False for a score that only feeds another model.}
      - {name: is_champion, description: Whether it ranked best in cross-validation.}
      - {name: status, description: trained or not trained.}
      - {name: reason, description: Why it was not trained.}
