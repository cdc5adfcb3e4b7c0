sources:
  - name: monitors
    schema: raw
    description: The WFDB records below monitor_path, whatever the site's source.
    tables:
      - name: monitor_records
        description: One row per record and minute with a reading.
        config: {meta: {reader: monitors, path_setting: monitor_path, load: true}}
        columns:
          - {name: patient_id, data_type: string}
          - {name: observed_at, data_type: timestamp}
          - {name: heart_rate, data_type: double}
          - {name: mean_arterial_pressure, data_type: double}
          - {name: pulse_pressure, data_type: double}
          - {name: spo2, data_type: double}
          - {name: respiratory_rate, data_type: double}
