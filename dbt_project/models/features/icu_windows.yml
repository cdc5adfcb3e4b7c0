models:
  - name: icu_windows
    description: >-
      One row per row of icu_scoring_rows: the level, spread and trend of each vital sign, how often
      and how lately each concept was measured, and bedside scores. The boosted model reads it.
    config:
      meta:
        column_patterns:
          ".+": Known at the landmark. features.catalog gives its meaning, unit and window.
    data_tests:
      - unique_key: {arguments: {columns: [icu_stay_id, landmark_hour]}}
    columns:
      - {name: landmark_hour, description: Hours since ICU entry.}
      - {name: landmark_at, description: The landmark as a time.}
