sources:
  - name: mimic4
    schema: raw_mimic4
    description: MIMIC-IV with MIMIC-IV-Note (Johnson et al.), or its demo.
    tables:
      - name: patients
        description: One row per patient.
        config:
          meta:
            path: hosp/patients
            required: true
        columns:
          - {name: subject_id, data_type: string, config: {meta: {required: true}}}
          - {name: gender, data_type: string}
          - {name: anchor_age, data_type: integer}
          - {name: anchor_year, data_type: integer}
      - name: admissions
        description: One row per hospital admission.
        config:
          meta:
            path: hosp/admissions
            required: true
        columns:
          - {name: hadm_id, data_type: string, config: {meta: {required: true}}}
          - {name: subject_id, data_type: string, config: {meta: {required: true}}}
          - {name: admittime, data_type: timestamp, config: {meta: {required: true}}}
          - {name: dischtime, data_type: timestamp}
          - {name: deathtime, data_type: timestamp}
          - {name: hospital_expire_flag, data_type: boolean}
          - {name: admission_type, data_type: string}
          - {name: admission_location, data_type: string}
          - {name: insurance, data_type: string}
          - {name: race, data_type: string}
      - name: transfers
        description: One row per stay on a unit, and per discharge.
        config:
          meta:
            path: hosp/transfers
            required: true
        columns:
          - {name: subject_id, data_type: string}
          - {name: hadm_id, data_type: string, config: {meta: {required: true}}}
          - {name: eventtype, data_type: string}
          - {name: careunit, data_type: string, config: {meta: {required: true}}}
          - {name: intime, data_type: timestamp, config: {meta: {required: true}}}
          - {name: outtime, data_type: timestamp}
      - name: icustays
        description: One row per ICU stay.
        config:
          meta:
            path: icu/icustays
        columns:
          - {name: subject_id, data_type: string}
          - {name: hadm_id, data_type: string, config: {meta: {required: true}}}
          - {name: intime, data_type: timestamp, config: {meta: {required: true}}}
          - {name: outtime, data_type: timestamp}
      - name: chartevents
        description: One row per charted value of an item in the dictionaries.
        config:
          meta:
            path: icu/chartevents
            where: >-
              itemid in (
                select itemid from dictionaries.mimic_items
                union select itemid from dictionaries.mimic_devices
              )
            count_by: itemid
        columns:
          - {name: subject_id, data_type: string, config: {meta: {required: true}}}
          - {name: itemid, data_type: integer, config: {meta: {required: true}}}
          - {name: charttime, data_type: timestamp, config: {meta: {required: true}}}
          - {name: storetime, data_type: timestamp}
          - {name: value, data_type: string}
          - {name: valuenum, data_type: double, config: {meta: {required: true}}}
      - name: labevents
        description: One row per laboratory result of an item in the dictionary, or C. difficile test.
        config:
          meta:
            path: hosp/labevents
            where: >-
              itemid in (
                select itemid from dictionaries.mimic_items
                union select itemid from raw_mimic4.d_labitems join dictionaries.mimic_tests
                on contains(lower(label), lower(phrase)) and test like 'cdiff%'
              )
            count_by: itemid
        columns:
          - {name: subject_id, data_type: string, config: {meta: {required: true}}}
          - {name: specimen_id, data_type: string}
          - {name: itemid, data_type: integer, config: {meta: {required: true}}}
          - {name: charttime, data_type: timestamp, config: {meta: {required: true}}}
          - {name: storetime, data_type: timestamp}
          - {name: value, data_type: string}
          - {name: valuenum, data_type: double, config: {meta: {required: true}}}
          - {name: valueuom, data_type: string}
          - {name: flag, data_type: string}
          - {name: comments, data_type: string}
      - name: procedureevents
        description: One row per period with a device.
        config:
          meta:
            path: icu/procedureevents
            where: itemid in (select itemid from dictionaries.mimic_devices)
            count_by: itemid
        columns:
          - {name: subject_id, data_type: string, config: {meta: {required: true}}}
          - {name: itemid, data_type: integer, config: {meta: {required: true}}}
          - {name: starttime, data_type: timestamp, config: {meta: {required: true}}}
          - {name: endtime, data_type: timestamp}
          - {name: statusdescription, data_type: string}
      - name: prescriptions
        description: One row per component of a drug order.
        config:
          meta:
            path: hosp/prescriptions
        columns:
          - {name: subject_id, data_type: string, config: {meta: {required: true}}}
          - {name: drug, data_type: string, config: {meta: {required: true}}}
          - {name: drug_type, data_type: string}
          - {name: route, data_type: string}
          - {name: starttime, data_type: timestamp, config: {meta: {required: true}}}
          - {name: stoptime, data_type: timestamp}
      - name: microbiologyevents
        description: One row per specimen, test, organism and antibiotic tested against it.
        config:
          meta:
            path: hosp/microbiologyevents
        columns:
          - {name: subject_id, data_type: string, config: {meta: {required: true}}}
          - {name: micro_specimen_id, data_type: string, config: {meta: {required: true}}}
          - {name: chartdate, data_type: timestamp, config: {meta: {required: true}}}
          - {name: charttime, data_type: timestamp}
          - {name: storedate, data_type: timestamp}
          - {name: storetime, data_type: timestamp}
          - {name: spec_type_desc, data_type: string, config: {meta: {required: true}}}
          - {name: test_name, data_type: string, config: {meta: {required: true}}}
          - {name: org_name, data_type: string}
          - {name: comments, data_type: string}
      - name: discharge
        description: One row per discharge summary.
        config:
          meta:
            path: note/discharge
        columns:
          - {name: note_id, data_type: string, config: {meta: {required: true}}}
          - {name: subject_id, data_type: string, config: {meta: {required: true}}}
          - {name: hadm_id, data_type: string}
          - {name: charttime, data_type: timestamp, config: {meta: {required: true}}}
          - {name: storetime, data_type: timestamp}
          - {name: text, data_type: string, config: {meta: {required: true}}}
      - name: radiology
        description: One row per radiology report.
        config:
          meta:
            path: note/radiology
        columns:
          - {name: note_id, data_type: string, config: {meta: {required: true}}}
          - {name: subject_id, data_type: string, config: {meta: {required: true}}}
          - {name: hadm_id, data_type: string}
          - {name: charttime, data_type: timestamp, config: {meta: {required: true}}}
          - {name: storetime, data_type: timestamp}
          - {name: text, data_type: string, config: {meta: {required: true}}}
      - name: d_items
        description: One row per charted item.
        config:
          meta:
            path: icu/d_items
        columns:
          - {name: itemid, data_type: integer, config: {meta: {required: true}}}
          - {name: label, data_type: string}
      - name: d_labitems
        description: One row per laboratory item.
        config:
          meta:
            path: hosp/d_labitems
        columns:
          - {name: itemid, data_type: integer, config: {meta: {required: true}}}
          - {name: label, data_type: string}
