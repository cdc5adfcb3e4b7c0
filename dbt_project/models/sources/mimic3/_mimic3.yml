sources:
  - name: mimic3
    schema: raw_mimic3
    description: The MIMIC-III Clinical Database (Johnson et al.), or its demo.
    tables:
      - name: patients
        description: One row per patient.
        config:
          meta:
            required: true
        columns:
          - {name: subject_id, data_type: string, config: {meta: {required: true}}}
          - {name: gender, data_type: string}
          - {name: dob, data_type: date}
      - name: admissions
        description: One row per hospital admission.
        config:
          meta:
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
          - {name: ethnicity, data_type: string}
      - name: transfers
        description: One row per stay in a bed, and per discharge.
        config:
          meta:
            required: true
        columns:
          - {name: subject_id, data_type: string}
          - {name: hadm_id, data_type: string, config: {meta: {required: true}}}
          - {name: icustay_id, data_type: string}
          - {name: eventtype, data_type: string}
          - {name: curr_careunit, data_type: string}
          - {name: curr_wardid, data_type: string}
          - {name: intime, data_type: timestamp, config: {meta: {required: true}}}
          - {name: outtime, data_type: timestamp}
      - name: chartevents
        description: One row per charted value of an item in the dictionaries.
        config:
          meta:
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
          - {name: error, data_type: boolean}
      - name: labevents
        description: One row per laboratory result of an item in the dictionary.
        config:
          meta:
            where: itemid in (select itemid from dictionaries.mimic_items)
            count_by: itemid
        columns:
          - {name: subject_id, data_type: string, config: {meta: {required: true}}}
          - {name: itemid, data_type: integer, config: {meta: {required: true}}}
          - {name: charttime, data_type: timestamp, config: {meta: {required: true}}}
          - {name: value, data_type: string}
          - {name: valuenum, data_type: double, config: {meta: {required: true}}}
          - {name: valueuom, data_type: string}
      - name: procedureevents_mv
        description: One row per period with a device, in the MetaVision years.
        config:
          meta:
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
        columns:
          - {name: subject_id, data_type: string, config: {meta: {required: true}}}
          - {name: drug, data_type: string, config: {meta: {required: true}}}
          - {name: drug_type, data_type: string}
          - {name: route, data_type: string}
          - {name: startdate, data_type: timestamp, config: {meta: {required: true}}}
          - {name: enddate, data_type: timestamp}
      - name: microbiologyevents
        description: One row per specimen, organism and antibiotic tested against it.
        columns:
          - {name: subject_id, data_type: string, config: {meta: {required: true}}}
          - {name: chartdate, data_type: timestamp, config: {meta: {required: true}}}
          - {name: charttime, data_type: timestamp}
          - {name: spec_itemid, data_type: string}
          - {name: spec_type_desc, data_type: string, config: {meta: {required: true}}}
          - {name: org_name, data_type: string}
      - name: noteevents
        description: One row per note.
        columns:
          - {name: row_id, data_type: string, config: {meta: {required: true}}}
          - {name: subject_id, data_type: string, config: {meta: {required: true}}}
          - {name: hadm_id, data_type: string}
          - {name: chartdate, data_type: timestamp, config: {meta: {required: true}}}
          - {name: charttime, data_type: timestamp}
          - {name: storetime, data_type: timestamp}
          - {name: category, data_type: string}
          - {name: iserror, data_type: boolean}
          - {name: text, data_type: string, config: {meta: {required: true}}}
      - name: d_items
        description: One row per charted item.
        columns:
          - {name: itemid, data_type: integer, config: {meta: {required: true}}}
          - {name: label, data_type: string}
      - name: d_labitems
        description: One row per laboratory item.
        columns:
          - {name: itemid, data_type: integer, config: {meta: {required: true}}}
          - {name: label, data_type: string}
