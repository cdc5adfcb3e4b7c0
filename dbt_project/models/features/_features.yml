models:
  - name: concept_values
    description: One row per usable reading, in the dictionary's unit.
    data_tests:
      - unique_key:
          arguments: {columns: [patient_id, concept, observed_at, known_at, value]}
          # A feed may send one reading in two units.
          config: {severity: warn}
      - every_row: {arguments: {condition: observed_at <= known_at and known_at <= valid_until}}
    columns:
      - {name: concept, description: The measurement's name in the concept dictionary.}
      - {name: value, description: The reading.}
      - {name: observed_at, description: When it was taken.}
      - {name: known_at, description: From when a score may see it.}
      - {name: valid_until, description: The last moment to which it is carried forward.}

  - name: patient_splits
    description: One row per patient, with their place in training and testing for both tasks.
    data_tests:
      - unique_key: {arguments: {columns: [patient_id]}}
      - every_row: {arguments: {condition: "(split = 'test') = (fold is null)"}}
    columns:
      - {name: split, description: train or test.}
      - {name: fold, description: "A training patient's fold, from 0."}
      - name: trains_before
        description: With a later-period test set, its start. No later row is trained on.

  - name: icu_landmarks
    description: >-
      The landmark super-dataset. One row per ICU stay and landmark at which the patient is still in
      the ICU without an infection, with the covariates known by then.
    config: &icu_config
      meta:
        column_patterns:
          "history_of_.+": Whether a note known by then gives this as present or historical.
          ".+_missing": Whether the concept has no reading within its carry-forward limit.
          ".+_mean_24h": The sign's mean in the 24 h up to and including the landmark.
          ".+": A covariate known at the landmark. features.catalog gives its meaning and unit.
    data_tests:
      - &icu_key {unique_key: {arguments: {columns: [icu_stay_id, landmark_hour]}}}
      - every_row:
          name: icu_landmarks_are_at_risk
          arguments:
            condition: outcome is not null and (exit_hour > landmark_hour or outcome = 'censored')
    columns: &icu_columns
      - {name: _landmark_index, description: "The landmark's number, from 0."}
      - {name: landmark_hour, description: Hours since ICU entry.}
      - {name: landmark_at, description: The landmark as a time.}
      - name: exit_hour
        description: Hours from ICU entry to the outcome, the end of the horizon or as_of.
      - name: outcome
        description: >-
          The first of infection, death and discharge after the landmark, up to and including the
          end of the horizon; none; or censored if the horizon passes as_of without one. Null after
          an onset.
      - {name: outcome_in_cohort, description: Whether the row is in the landmark super-dataset.}
      - name: outcome_is_settled
        description: Whether enough time has passed that the outcome can no longer change.
      - {name: outcome_onset_at, description: "The stay's onset, even beyond the horizon."}
      - {name: outcome_onset_known_at, description: When the records first showed that onset.}

  - name: icu_scoring_rows
    description: >-
      One row per ICU stay and time at which it is scored: the rows of icu_landmarks, later times,
      and times between an onset and when it became known.
    config: *icu_config
    data_tests:
      - *icu_key
    columns: *icu_columns
