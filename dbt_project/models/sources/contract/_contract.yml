# The loader and macros/input_checks.sql both follow `meta`:
#   key             rows that share it are deliveries of one record
#   one_row_per_key rows of one file that share the key but differ contradict each other
#   ends            the column with the start of the period that this one ends
#   planned         may be written ahead of time, so it says nothing of how recent the data is
#   words           a category's values, each with its other spellings; `true` takes any word
sources:
  - name: contract
    schema: raw
    description: The site's files, typed by the loader at the start of each run.
    tables:
      - name: patients
        description: One row per patient.
        config:
          meta: {required: true, key: [patient_id], one_row_per_key: true}
        columns:
          - {name: patient_id, data_type: string, config: {meta: {required: true}}}
          - {name: birth_date, data_type: date}
          - {name: sex, data_type: string}
          - {name: ethnicity, data_type: string}
      - name: admissions
        description: One row per hospital admission.
        config:
          meta: {required: true, key: [admission_id], one_row_per_key: true}
        columns:
          - {name: admission_id, data_type: string, config: {meta: {required: true}}}
          - {name: patient_id, data_type: string, config: {meta: {required: true}}}
          - {name: admitted_at, data_type: timestamp, config: {meta: {required: true}}}
          - {name: discharged_at, data_type: timestamp, config: {meta: {ends: admitted_at}}}
          - {name: died, data_type: boolean}
          - {name: died_at, data_type: timestamp, config: {meta: {ends: admitted_at}}}
          - {name: admission_type, data_type: string}
          - {name: admission_location, data_type: string}
          - {name: insurance, data_type: string}
      - name: unit_stays
        description: One row per stay on a unit.
        config:
          meta: {required: true, key: [admission_id, unit, entered_at], one_row_per_key: true}
        columns:
          - {name: admission_id, data_type: string, config: {meta: {required: true}}}
          - {name: unit, data_type: string, config: {meta: {required: true}}}
          - {name: is_icu, data_type: boolean, config: {meta: {required: true}}}
          - {name: entered_at, data_type: timestamp, config: {meta: {required: true}}}
          - {name: left_at, data_type: timestamp, config: {meta: {ends: entered_at}}}
          - {name: bed, data_type: string}
      - name: observations
        description: One row per charted sign or laboratory result.
        config:
          meta: {key: [patient_id, concept, observed_at, available_at]}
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
        config:
          meta: {key: [patient_id, drug, route, started_at]}
        columns:
          - {name: patient_id, data_type: string, config: {meta: {required: true}}}
          - {name: drug, data_type: string, config: {meta: {required: true}}}
          - {name: route, data_type: string}
          - {name: started_at, data_type: timestamp, config: {meta: {required: true}}}
          - {name: stopped_at, data_type: timestamp, config: {meta: {ends: started_at, planned: true}}}
      - name: microbiology
        description: One row per test on a specimen and organism found.
        config:
          meta: {key: [patient_id, specimen_id, test, available_at]}
        columns:
          - {name: patient_id, data_type: string, config: {meta: {required: true}}}
          - {name: specimen_id, data_type: string, config: {meta: {required: true}}}
          - {name: collected_at, data_type: timestamp, config: {meta: {required: true}}}
          - {name: available_at, data_type: timestamp}
          - {name: specimen, data_type: string, config: {meta: {required: true, words: true}}}
          - name: test
            data_type: string
            config:
              meta:
                required: true
                words:
                  culture: []
                  screen: [screening]
                  cdiff_pcr: [c_diff_pcr]
                  cdiff_toxin: [c_diff_toxin]
                  cdiff_antigen: [c_diff_antigen]
          - name: result
            data_type: string
            config:
              meta:
                words:
                  positive: [pos, detected]
                  negative: [neg, not_detected, no_growth]
                  cancelled: [canceled]
                  pending: []
          - {name: organism, data_type: string}
      - name: devices
        description: One row per period with a device or in isolation.
        config:
          meta: {key: [patient_id, device, started_at]}
        columns:
          - {name: patient_id, data_type: string, config: {meta: {required: true}}}
          - name: device
            data_type: string
            config:
              meta:
                required: true
                words:
                  ventilator: []
                  central_line: []
                  urinary_catheter: []
                  isolation: []
          - {name: started_at, data_type: timestamp, config: {meta: {required: true}}}
          - {name: stopped_at, data_type: timestamp, config: {meta: {ends: started_at, planned: true}}}
      - name: notes
        description: One row per clinical note.
        config:
          meta: {key: [patient_id, note_id], one_row_per_key: true}
        columns:
          - {name: note_id, data_type: string, config: {meta: {required: true}}}
          - {name: patient_id, data_type: string, config: {meta: {required: true}}}
          - {name: written_at, data_type: timestamp, config: {meta: {required: true}}}
          - {name: available_at, data_type: timestamp}
          - {name: note_type, data_type: string}
          - {name: text, data_type: string, config: {meta: {required: true}}}
      - name: infection_onsets
        description: One row per adjudicated ICU infection. Replaces the derived label when given.
        config:
          meta: {key: [patient_id, onset_at]}
        columns:
          - {name: patient_id, data_type: string, config: {meta: {required: true}}}
          - {name: onset_at, data_type: timestamp, config: {meta: {required: true}}}
          - {name: available_at, data_type: timestamp}
      - name: infection_reviews
        description: One row per reviewer's ruling on an ICU onset.
        config:
          meta: {key: [patient_id, onset_at, available_at], one_row_per_key: true}
        columns:
          - {name: patient_id, data_type: string, config: {meta: {required: true}}}
          - {name: onset_at, data_type: timestamp, config: {meta: {required: true}}}
          - name: decision
            data_type: string
            config:
              meta:
                required: true
                words:
                  confirm: [confirmed]
                  reject: [rejected]
                  add: [added]
          - {name: available_at, data_type: timestamp}
