models:
  - name: int_admissions
    data_tests:
      - unique_key: {arguments: {columns: [admission_id]}}
  - name: int_icu_stays
    data_tests:
      - unique_key: {arguments: {columns: [icu_stay_id]}}
      - every_row: {arguments: {condition: (exited_at is null) = (exit_reason is null)}}

unit_tests:
  - name: an_icu_stay_survives_four_hours_away_and_ends_at_death
    model: int_icu_stays
    given:
      - input: ref('data_clock')
        rows: [{as_of: "2024-02-01 00:00:00"}]
      - input: ref('int_admissions')
        format: csv
        rows: |
          admission_id,age,ended_at,died_at
          theatre,50,,
          died,18,2024-01-03 00:00:00,2024-01-03 00:00:00
          died_later,80,2024-01-09 00:00:00,2024-01-09 00:00:00
          child,17,,
      - input: ref('stg_unit_stays')
        format: csv
        rows: |
          admission_id,is_icu,entered_at,left_at
          theatre,true,2024-01-01 00:00:00,2024-01-02 00:00:00
          theatre,false,2024-01-02 00:00:00,2024-01-02 04:00:00
          theatre,true,2024-01-02 04:00:00,2024-01-03 00:00:00
          theatre,true,2024-01-03 04:00:01,
          died,true,2024-01-01 00:00:00,2024-01-03 05:00:00
          died_later,true,2024-01-01 00:00:00,2024-01-03 00:00:00
          child,true,2024-01-01 00:00:00,2024-01-05 00:00:00
    expect:
      format: csv
      rows: |
        icu_stay_id,entered_at,exited_at,exit_reason
        theatre-1,2024-01-01 00:00:00,2024-01-03 00:00:00,discharge
        theatre-2,2024-01-03 04:00:01,,
        died-1,2024-01-01 00:00:00,2024-01-03 00:00:00,death
        died_later-1,2024-01-01 00:00:00,2024-01-03 00:00:00,discharge
    overrides: &default_settings
      vars:
        adult_age: 18
        icu_gap_hours: 4
        icu_first_landmark_hour: 48
        icu_last_landmark_hour: 240
        icu_landmark_step_hours: 8
        icu_horizon_hours: 24

  - name: a_landmark_takes_the_first_event_in_its_horizon
    model: int_icu_scoring_times
    overrides: *default_settings
    given:
      - input: ref('data_clock')
        rows: [{as_of: "2024-01-04 02:00:00"}]
      - input: ref('int_icu_stays')
        format: csv
        rows: |
          icu_stay_id,entered_at,exited_at,exit_reason
          left_at_a_landmark,2024-01-01 00:00:00,2024-01-03 08:00:00,discharge
          onset_at_exit,2024-01-01 00:00:00,2024-01-03 05:00:00,death
          dated_back,2024-01-01 00:00:00,,
          still_here,2024-01-01 00:00:00,,
      - input: ref('icu_infections')
        format: csv
        rows: |
          icu_stay_id,onset_at,known_at
          onset_at_exit,2024-01-03 05:00:00,2024-01-03 05:00:00
          dated_back,2024-01-03 08:00:00,2024-01-03 12:00:00
    expect:
      format: csv
      rows: |
        icu_stay_id,landmark_hour,outcome,exit_hour,outcome_in_cohort
        left_at_a_landmark,48,discharge,56,true
        onset_at_exit,48,infection,53,true
        dated_back,48,infection,56,true
        dated_back,56,,,false
        still_here,48,none,72,true
        still_here,56,censored,74,true
        still_here,64,censored,74,true
        still_here,72,censored,74,true
