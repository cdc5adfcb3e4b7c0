models:
  - name: cdi_risk
    description: >-
      One row per patient-day at risk and model: the chance of hospital-onset C. difficile within
      the next cdi_horizon_days. Empty until the site has enough cases to train on.
    data_tests:
      - unique_key:
          arguments: {columns: [admission_id, hospital_day, model]}
      - every_row:
          arguments: {condition: risk between 0 and 1}
    columns:
      - name: hospital_day
        description: Calendar day of the admission, whose first is 1.
      - name: scored_at
        description: The midnight that starts the day. The score reads only what was known by then.
      - name: risk
        description: Probability from 0 to 1, calibrated to the hospital's own rate.
      - name: is_champion
        description: True for the model that did best in cross-validation, which alerts follow.
      - name: split
        description: >-
          `cross_validation` for a training patient, who is scored by the fold model that left them
          out, and `test` for everyone else.
