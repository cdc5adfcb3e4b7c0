name: wardcast
config-version: 2
require-dbt-version: [">=1.11.0", "<1.12.0"]

on-run-start:
  - "{{ wardcast.start_run() }}"
on-run-end:
  - "{{ wardcast.finish_run(results) }}"

models:
  wardcast:
    +materialized: refreshed
    sources:
      +schema: sources
      +materialized: view
    refresh:
      +schema: refresh
    staging:
      +schema: staging
      # A per-patient model computes each patient from that patient's rows alone, so a refresh
      # can run it on the changed patients. The hook only makes it wait for their fingerprints.
      stg_observations: &per_patient
        +meta: {per_patient: true}
        +pre-hook: "-- {{ ref('patient_fingerprints') }}"
      stg_monitor_vitals: *per_patient
      stg_medications: *per_patient
      stg_microbiology: *per_patient
      stg_devices: *per_patient
      stg_notes: *per_patient
    intermediate:
      +schema: intermediate
      int_icu_care: *per_patient
      int_icu_latest_values: *per_patient
      int_icu_monitor_hours: *per_patient
      int_icu_reading_blocks: *per_patient
      int_icu_readings_by_window: *per_patient
      int_icu_vital_means: *per_patient
      int_unit_stays: *per_patient
      labels:
        int_census_days: *per_patient
      drugs:
        int_drug_orders: *per_patient
        int_icu_antimicrobial_exposure: *per_patient
      notes:
        int_note_assertions: *per_patient
        int_note_flags: *per_patient
        int_note_history: *per_patient
        int_note_marks: *per_patient
        int_note_sentences: *per_patient
      cdi:
        int_cdi_background: *per_patient
        int_cdi_daily_flags: *per_patient
        int_cdi_history: *per_patient
        int_cdi_series: *per_patient
        int_drug_days: *per_patient
        # A patient's rows here can change with other patients' input, so they join that patient's
        # fingerprint in every model downstream. So do all rows of a table without patient_id.
        int_colonisation_pressure: &crosses_patients
          +meta: {crosses_patients: true}
    features:
      +schema: features
      notes: *per_patient
      cdi:
        cdi_aligned: *per_patient
        cdi_days: *per_patient
        cdi_static: *per_patient
        cdi_synopsis: *per_patient
      concept_values: *per_patient
      icu_signals: *per_patient
      icu_signals_format: *crosses_patients
      icu_scoring_rows: *per_patient
      icu_landmarks: *per_patient
      icu_windows: *per_patient
    learning:
      +schema: learning
      +tags: learning
      cdi_models: *crosses_patients
      # A hook would open dbt's transaction too early to see what Python writes.
      cdi_scores: {+meta: {per_patient: true}}
      icu_models: *crosses_patients
      icu_scores: {+meta: {per_patient: true}}
      scoring_times: *per_patient
    marts:
      +schema: marts
      alerts:
        +tags: learning
      crest_study:
        +tags: learning
      evidence:
        +tags: learning
      operations:
        +tags: learning
      risk:
        +tags: learning
        cdi_risk: *per_patient
        icu_risk: *per_patient
        risk_reasons: *per_patient
      saliency:
        +tags: learning

# A site overrides a setting with a var of the same name. docs/settings.md explains each.
vars:
  default_settings:
    # Input
    source: contract
    data_path: ""
    mapped_tables: []
    timezone: UTC
    as_of: null
    shifted_dates: false
    date_order: null
    decimal_mark: null
    snomed_path: null
    monitor_path: null
    max_bad_row_share: 0.05
    max_stay_days: 1095
    max_open_stay_days: 365
    max_note_characters: 1000000
    pre_admission_hours: 24
    lab_delay_hours: 2
    microbiology_delay_hours: 72
    cdi_test_delay_hours: 24
    note_delay_hours: 12

    # ICU cohort and label
    adult_age: 18
    icu_gap_hours: 4
    icu_first_landmark_hour: 48
    icu_last_landmark_hour: 240
    icu_landmark_step_hours: 8
    icu_horizon_hours: 24
    icu_label_delay_hours: 72
    icu_acquired_after_hours: 48
    antimicrobial_free_hours: 48
    culture_before_course_hours: 72
    culture_after_course_hours: 24

    # C. difficile cohort and label
    cdi_horizon_days: 5
    cdi_label_delay_hours: 72
    cdi_hospital_onset_day: 4
    cdi_duplicate_days: 14
    cdi_recurrence_days: 56
    cdi_facility_associated_days: 28
    cdi_antibiotic_history_days: 90

    # Learning
    retrain: false
    seed: 0
    test_share: 0.2
    test_period_start: null
    folds: 5
    min_training_events: 30
    icu_baseline: stratified
    icu_merge_death_and_discharge: false
    icu_max_training_rows: 500000
    cdi_max_training_rows: 150000
    cnn_bin_minutes: 5
    cnn_filters: 128
    cnn_max_epochs: 12
    cnn_labels: forecast
    cnn_concepts: [heart_rate, mean_arterial_pressure, pulse_pressure, spo2, respiratory_rate]
    network_study: false
    crest_study: false

    # Evidence and alerts
    bootstrap_replicates: 1000
    icu_alert_threshold: null
    icu_alerts_per_100_days: 10
    icu_alert_silence_hours: 24
    cdi_alert_threshold: null
    cdi_alerts_per_100_days: 1
    cdi_alert_silence_hours: 120

    # Operations
    published_group: null
    memory_limit_gib: 6
    min_group_patients: 11
    min_feed_share: 0.5
    max_feed_lag_hours: 48

  source_settings:
    contract: {}
    challenge2019:
      mapped_tables: [patients, admissions, unit_stays, observations, infection_onsets]
      shifted_dates: true
      # Records without sepsis were cut near hour 60, so later landmarks give the outcome away.
      icu_first_landmark_hour: 8
      icu_last_landmark_hour: 48
      icu_label_delay_hours: 0
      # Hourly signs hold little that means do not; these add to them in cross-validation.
      cnn_concepts:
        [heart_rate, mean_arterial_pressure, pulse_pressure, spo2, respiratory_rate,
         temperature, fio2, wbc, lactate, creatinine, platelets]
    mimic3:
      mapped_tables: &mimic_tables
        - patients
        - admissions
        - unit_stays
        - observations
        - medications
        - microbiology
        - devices
        - notes
      shifted_dates: true
    mimic4:
      mapped_tables: *mimic_tables
      shifted_dates: true
