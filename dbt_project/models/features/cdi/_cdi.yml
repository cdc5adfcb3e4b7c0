models:
  - name: cdi_days
    description: >
      One row per admission and midnight at which it is at risk of C. difficile: from hospital
      day 2 until a positive specimen is collected or the patient leaves.
    data_tests:
      - unique_key: {arguments: {columns: [admission_id, scored_at]}}
      - every_row: {arguments: {condition: outcome_exit_day >= hospital_day}}
    columns:
      - {name: hospital_day, description: Calendar day of the admission; the day of arrival is 1.}
      - &scored_at
        name: scored_at
        description: The midnight that starts the day. Features use only what was known by then.
      - name: outcome
        description: >
          The first of cdi (a hospital-onset positive that is no duplicate), death and discharge
          within the horizon, else none. It is censored after any other positive, and where the
          horizon passes the end of the data.
      - name: outcome_exit_day
        description: When the outcome came or follow-up ended, on the clock of hospital_day.
      - name: outcome_is_settled
        description: Whether late results have had time to arrive, so that the outcome is final.
      - name: outcome_onset_at
        description: When the admission's counted positive was collected, even beyond the horizon.
      - {name: outcome_onset_known_at, description: When that result was released.}

  - name: cdi_static
    description: >
      One row per admission and day: the patient's background and history, and the cases on their
      unit. Days go on after a positive specimen, so join cdi_days for those at risk.
      features.catalog has each feature's unit, window and completeness.
    config:
      meta:
        column_patterns:
          ethnicity_\w+: Whether the recorded ethnicity is in this group.
          admission_type_\w+: Whether the type of admission is in this group.
          admission_location_\w+: Whether the patient came from this kind of place.
          history_of_\w+: Whether a note known by then gives this as present or historical.
          insurance_\w+: Whether the insurance is of this kind.
    data_tests:
      - unique_key: {arguments: {columns: [admission_id, scored_at]}}
    columns:
      - *scored_at
      - {name: age, description: Completed years at admission.}
      - {name: is_male, description: Whether the recorded sex is male.}
      - {name: is_planned_admission, description: Whether the admission was planned.}
      - {name: earlier_admissions, description: The patient's earlier admissions in the data.}
      - name: admissions_past_year
        description: Admissions that ended in the 365 days before this one.
      - {name: days_since_discharge, description: Days from the last discharge to this admission.}
      - {name: days_in_hospital, description: Days since admission.}
      - {name: in_icu, description: Whether the patient is on an intensive care unit.}
      - {name: had_cdi, description: Whether a specimen from before this admission is known positive.}
      - {name: days_since_cdi, description: Days since the latest such specimen was collected.}
      - name: recent_antibiotic_days
        description: Days with a systemic antibiotic among the last cdi_antibiotic_history_days.
      - name: unit_cdi_cases
        description: Other patients on the unit who are known to have C. difficile.
      - {name: unit_cdi_case_days, description: The sum of unit_cdi_cases over the admission so far.}

  - name: cdi_aligned
    description: >
      One row per admission, day and concept that has had a reading in the admission: the means
      of its five most recent days.
    config:
      meta:
        column_patterns:
          lag_\d: Mean of the readings known in that 24 h before scored_at; 1 is the latest.
    data_tests:
      - unique_key: {arguments: {columns: [admission_id, scored_at, concept]}}
    columns:
      - *scored_at
      - &concept
        name: concept
        description: A measurement in the concept dictionary, or a daily drug or microbiology flag.

  - name: cdi_synopsis
    description: >
      One row per admission, day and concept that has had a reading in the admission: the trend,
      fluctuation and sparsity of all its readings so far. Relative times run from 0 at admission
      to 1 at scored_at.
    data_tests:
      - unique_key: {arguments: {columns: [admission_id, scored_at, concept]}}
    columns:
      - *scored_at
      - *concept
      - {name: min_value, description: The lowest reading.}
      - {name: max_value, description: The highest reading.}
      - {name: mean_value, description: The mean of the readings.}
      - {name: linear_mean, description: Their mean weighted by hospital day.}
      - {name: quadratic_mean, description: Their mean weighted by the square of the hospital day.}
      - {name: first_time, description: Relative time of the first reading.}
      - {name: last_time, description: Relative time of the last reading.}
      - {name: min_time, description: Relative time at which the lowest reading first came.}
      - {name: max_time, description: Relative time at which the highest reading first came.}
      - {name: mean_abs_change, description: Mean size of the change between successive readings.}
      - {name: increases, description: Readings higher than the one before.}
      - {name: decreases, description: Readings lower than the one before.}
      - name: direction_change_ratio
        description: Share of pairs of successive non-zero changes that go in opposite directions.
      - {name: readings, description: The number of readings.}
      - {name: readings_per_day, description: Readings per finished hospital day.}
      - {name: missing_day_share, description: Share of finished hospital days without a reading.}

  - name: concepts
    description: One row per concept that cdi_aligned and cdi_synopsis can hold.
    data_tests:
      - unique_key: {arguments: {columns: [concept]}}
    columns:
      - *concept
      - {name: label, description: Its clinical name.}
      - {name: kind, description: "vital, lab, or flag for a daily 1 or 0."}
      - {name: unit, description: The unit of its values.}
      - {name: carry_hours, description: How long a reading stands as the latest value.}
