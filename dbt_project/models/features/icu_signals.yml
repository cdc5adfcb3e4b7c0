models:
  - name: icu_signals_format
    description: One row, with the width of the bins in icu_signals.
    columns:
      - name: bin_minutes
        description: The setting cnn_bin_minutes, or at least 60 where the source has no monitors.

  - name: icu_signals
    description: >
      What the network reads: one row per ICU stay and closed bin with any reading, for stays that
      reach the first landmark. Later data never changes a row.
    config:
      meta:
        column_patterns:
          ".+": >
            The concept's mean in the bin, in the dictionary's unit: from the monitor if that
            recorded it in the bin, and otherwise from the chart.
    data_tests:
      - unique_key:
          arguments:
            columns: [icu_stay_id, bin_index]
    columns:
      - name: bin_index
        description: >
          Bin i holds what became known later than i, and no later than i + 1, bin widths after ICU
          entry.

unit_tests:
  - name: bins_are_hourly_without_a_usable_monitor_sample
    model: icu_signals_format
    overrides:
      vars: {cnn_bin_minutes: 5}
    given:
      - input: ref('stg_monitor_vitals')
        rows:
          - {patient_id: p, heart_rate: 80, set_aside: not yet known}
    expect:
      rows:
        - {bin_minutes: 60}
