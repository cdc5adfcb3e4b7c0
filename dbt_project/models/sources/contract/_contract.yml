sources:
  - name: contract
    schema: raw
    description: The site's files, typed by the loader at the start of each run.
    tables:
      - name: patients
        description: One row per patient.
        config: {meta: {required: true}}
        columns:
          - {name: patient_id, data_type: string, config: {meta: {required: true}}}
          - {name: birth_date, data_type: date}
          - {name: sex, data_type: string}
          - {name: ethnicity, data_type: string}
      - name: admissions
        description: One row per hospital admission.
        config: {meta: {required: true}}
        columns:
          - {name: admission_id, data_type: string, config: {meta: {required: true}}}
          - {name: patient_id, data_type: string, config: {meta: {required: true}}}
          - {name: admitted_at, data_type: timestamp, config: {meta: {required: true}}}
          - {name: discharged_at, data_type: timestamp}
          - {name: died, data_type: boolean}
          - {name: died_at, data_type: timestamp}
          - {name: admission_type, data_type: string}
          - {name: admission_location, data_type: string}
          - {name: insurance, data_type: string}
      - name: unit_stays
        description: One row per stay on a unit.
        config: {meta: {required: true}}
        columns:
          - {name: admission_id, data_type: string, config: {meta: {required: true}}}
          - {name: unit, data_type: string, config: {meta: {required: true}}}
          - {name: is_icu, data_type: boolean, config: {meta: {required: true}}}
          - {name: entered_at, data_type: timestamp, config: {meta: {required: true}}}
          - {name: left_at, data_type: timestamp}
          - {name: bed, data_type: string}
      - name: observations
        description: One row per charted sign or laboratory result.
        columns:
          - {name: patient_id, data_type: string, config: {meta: {required: true}}}
          - {name: observed_at, data_type: timestamp, config: {meta: {required: true}}}
          - {name: available_at, data_type: timestamp}
          - {name: concept, data_type: string, config: {meta: {required: true}}}
          - {name: value, data_type: double, config: {meta: {required: true}}}
          - {name: unit, data_type: string}
      - name: monitor_vitals
        description: One row per sample of a bedside monitor.
        columns:
          - {name: patient_id, data_type: string, config: {meta: {required: true}}}
          - {name: observed_at, data_type: timestamp, config: {meta: {required: true}}}
          - {name: heart_rate, data_type: double}
          - {name: mean_arterial_pressure, data_type: double}
          - {name: pulse_pressure, data_type: double}
          - {name: spo2, data_type: double}
          - {name: respiratory_rate, data_type: double}
      - name: medications
        description: One row per drug order.
        columns:
          - {name: patient_id, data_type: string, config: {meta: {required: true}}}
          - {name: drug, data_type: string, config: {meta: {required: true}}}
          - {name: route, data_type: string}
          - {name: started_at, data_type: timestamp, config: {meta: {required: true}}}
          - {name: stopped_at, data_type: timestamp}
      - name: microbiology
        description: One row per test on a specimen and organism found.
        columns:
          - {name: patient_id, data_type: string, config: {meta: {required: true}}}
          - {name: specimen_id, data_type: string, config: {meta: {required: true}}}
          - {name: collected_at, data_type: timestamp, config: {meta: {required: true}}}
          - {name: available_at, data_type: timestamp}
          - {name: specimen, data_type: string, config: {meta: {required: true}}}
          - {name: test, data_type: string, config: {meta: {required: true}}}
          - {name: result, data_type: string}
          - {name: organism, data_type: string}
      - name: devices
        description: One row per period with a device or in isolation.
        columns:
          - {name: patient_id, data_type: string, config: {meta: {required: true}}}
          - {name: device, data_type: string, config: {meta: {required: true}}}
          - {name: started_at, data_type: timestamp, config: {meta: {required: true}}}
          - {name: stopped_at, data_type: timestamp}
      - name: notes
        description: One row per clinical note.
        columns:
          - {name: note_id, data_type: string, config: {meta: {required: true}}}
          - {name: patient_id, data_type: string, config: {meta: {required: true}}}
          - {name: written_at, data_type: timestamp, config: {meta: {required: true}}}
          - {name: available_at, data_type: timestamp}
          - {name: note_type, data_type: string}
          - {name: text, data_type: string, config: {meta: {required: true}}}
      - name: infection_onsets
        description: One row per adjudicated ICU infection. Replaces the derived label when given.
        columns:
          - {name: patient_id, data_type: string, config: {meta: {required: true}}}
          - {name: onset_at, data_type: timestamp, config: {meta: {required: true}}}
          - {name: available_at, data_type: timestamp}
      - name: infection_reviews
        description: One row per reviewer's ruling on an ICU onset.
        columns:
          - {name: patient_id, data_type: string, config: {meta: {required: true}}}
          - {name: onset_at, data_type: timestamp, config: {meta: {required: true}}}
          - {name: decision, data_type: string, config: {meta: {required: true}}}
          - {name: available_at, data_type: timestamp}
