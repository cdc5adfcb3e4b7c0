models:
  - name: site
    description: One row, saying what this publication is of.
    columns:
      - {name: as_of, description: The moment up to which the data is complete.}
      - {name: source, description: "The layout of the input: contract, mimic3, mimic4 or challenge2019."}
      - {name: timezone, description: The time zone of every time in these tables.}
      - {name: shifted_dates, description: Whether patients' dates are shifted and share no calendar.}
      - {name: is_simulated, description: "Whether the patients, and so all figures, are simulated."}
      - {name: icu_horizon_hours, description: How far ahead an ICU risk looks.}
      - {name: cdi_horizon_days, description: How far ahead a C. difficile risk looks.}
