models:
  - name: cdi_events
    description: One row per stool specimen that is positive for C. difficile, classed in the style of NHSN.
    data_tests:
      - unique_key: {arguments: {columns: [patient_id, specimen_id]}}
      - every_row: {arguments: {condition: known_at >= collected_at}}
    columns:
      - {name: specimen_id, description: The laboratory's identifier of the specimen.}
      - {name: collected_at, description: When the specimen was collected.}
      - {name: known_at, description: When the positive result that still stands was released.}
      - {name: unit, description: Where the patient was at collection; empty if on no unit.}
      - {name: hospital_day, description: "Calendar day of collection, admission being day 1; empty outside any admission."}
      - {name: onset, description: "`hospital`, `community` or `community_facility_associated`."}
      - {name: episode, description: "`incident`, `recurrent` or `duplicate`."}
      - {name: reason, description: "Why the specimen is classed so, in words."}
