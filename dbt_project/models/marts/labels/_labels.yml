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

  - name: icu_infections
    description: One row per ICU stay with an acquired infection, at its first onset that counts.
    data_tests:
      - unique_key: {arguments: {columns: [icu_stay_id]}}
      - every_row: {arguments: {condition: known_at >= onset_at}}
    columns:
      - {name: onset_at, description: When the infection began; 00:00 where only the date is recorded.}
      - {name: known_at, description: When the records first showed this onset.}
      - {name: unit, description: The ICU that the patient had last entered at onset.}
      - name: on_antimicrobials_at_onset
        description: Whether a treatment order begun before the onset was still running, so that this may be an escalation.
      - &origin {name: origin, description: "`derived` from orders and cultures, `adjudicated`, or from a `review`."}
      - {name: reason, description: "The evidence for the onset, in words."}

  - name: icu_infection_candidates
    description: One row per possible onset of an ICU infection, with why it does or does not count.
    data_tests:
      - unique_key: {arguments: {columns: [patient_id, onset_at]}}
    columns:
      - {name: onset_at, description: The possible onset. A ruling in `infection_reviews` names this time.}
      - {name: onset_hour, description: Hours from ICU entry to the onset.}
      - {name: known_at, description: When the records first showed it.}
      - name: status
        description: "`counted`, `not_first`, `too_early`, `change_of_treatment`, `outside_stay`, `rejected` or `unmatched_review`."
      - *origin
      - {name: course_started_at, description: When the new course started.}
      - {name: ingredients, description: The antimicrobials that were new then.}
      - {name: follows_free_period, description: Whether the course started after the set time without antimicrobials.}
      - {name: specimen_id, description: The earliest blood culture that pairs with the course.}
      - {name: cultured_at, description: When that culture was collected.}
      - {name: decision, description: "The ruling that stands: `confirm`, `reject` or `add`."}
      - {name: reviewed_at, description: When that ruling became known.}
      - {name: reason, description: "The evidence and the verdict, in words."}
