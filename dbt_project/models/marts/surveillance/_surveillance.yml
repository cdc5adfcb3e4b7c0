models:
  - name: patient_days
    description: Patients counted at midnight, by unit and month, with totals.
    data_tests:
      - unique_key:
          arguments: {columns: [level], nullable: [unit, month]}
    columns:
      - &level
        name: level
        description: "What the row covers: `unit_month`, `unit`, `hospital_month` or `hospital`. Filter on it before summing."
      - &unit {name: unit, description: "The unit; `Other units` for those with fewer than min_group_patients, and empty for the whole hospital."}
      - &month {name: month, description: The month's first day; empty for all time.}
      - &patient_days {name: patient_days, description: Patients present at the midnight that ends each date.}
      - {name: icu_days, description: The patient-days that adults spent on an ICU.}

  - name: infection_rates
    description: Infection rates with exact 95% Poisson intervals, by unit and month, with totals.
    data_tests:
      - unique_key:
          arguments: {columns: [measure, level], nullable: [unit, month]}
      - every_row: {arguments: {condition: lower <= rate and rate <= upper}}
    columns:
      - name: measure
        description: "`hospital_onset_cdi`, `icu_infection`, or `icu_infection_off_antimicrobials`, which leaves out patients on antimicrobials at onset."
      - *level
      - *unit
      - *month
      - {name: events, description: "Hospital-onset incident C. difficile events, or first ICU infections."}
      - {name: days, description: "Patient-days for C. difficile, ICU days for ICU infections."}
      - {name: per_days, description: The number of days that the rate is given for.}
      - {name: is_provisional, description: Whether the month is unfinished or late results may still add to it; empty for all time.}
      - {name: withheld_reason, description: Why the source cannot give this rate; empty if it can.}
      - {name: rate, description: Events per `per_days` days; empty if withheld or without days.}
      - {name: lower, description: Lower end of the exact 95% interval.}
      - {name: upper, description: Upper end of the exact 95% interval.}

  - name: antibiotic_days
    description: Patient-days under a systemic antibiotic order, prophylaxis included, by unit and month, with totals.
    data_tests:
      - unique_key:
          arguments: {columns: [level], nullable: [unit, month]}
      - every_row: {arguments: {condition: antibiotic_days <= patient_days}}
    columns:
      - *level
      - *unit
      - *month
      - *patient_days
      - {name: antibiotic_days, description: Patient-days on whose date an order ran.}
      - {name: high_risk_antibiotic_days, description: Those with a class that carries a high risk of C. difficile.}
      - {name: days_of_therapy, description: "Antibiotic days, counting each ingredient apart."}
      - {name: antibiotic_days_per_1000, description: "Antibiotic days per 1,000 patient-days."}
      - {name: days_of_therapy_per_1000, description: "Days of therapy per 1,000 patient-days."}

  - name: cohort_attrition
    description: How many admissions, ICU stays and stool specimens remain after each criterion.
    data_tests:
      - unique_key: {arguments: {columns: [cohort, step]}}
    columns:
      - {name: cohort, description: "What is counted: `icu_admissions`, `icu_stays` or `cdi_specimens`."}
      - {name: step, description: "The order of the criteria, from 1."}
      - {name: criterion, description: What must hold to remain.}
      - {name: remaining, description: How many meet this criterion and all before it.}
      - {name: removed, description: How many this criterion removes; empty at step 1.}
