version: 2

models:
  - name: icu_coefficients
    description: >-
      The coefficients of each landmark supermodel, from one ridge fit on all training patients.
      One row per model, cause and term. They describe prediction, not cause and effect.
    data_tests:
      - unique_key:
          arguments:
            columns: [model, cause, term]
    columns:
      - &cause
        name: cause
        description: >-
          The event whose hazard is modelled: `infection`, `death`, `discharge`, or
          `death_or_discharge` where those are merged. One that never occurred has no rows.
      - name: term
        description: >-
          A covariate, alone or times u (`:u`) or its square (`:u2`). `log2(...)` marks a skewed
          one that enters as its logarithm. `u` and `u2` are the landmark's own effect under a
          single baseline, for a patient with mean covariates.
      - name: covariate
        description: The feature that the term is made from. Null for the landmark's own effect.
      - name: coef
        description: The log hazard ratio per unit of the covariate, or per doubling for `log2`.
      - name: se
        description: Its standard error if rows were independent, which they are not.
      - name: se_robust
        description: Its standard error clustered by patient. It leaves out the penalty's bias.
      - name: penalty
        description: The ridge penalty that was chosen for the term, on the standardised covariate.
      - name: u_zero_hour
        description: The landmark, in hours since ICU entry, at which u is 0.
      - name: u_one_hour
        description: The landmark at which u is 1. Later ones have the same effects as this one.

  - name: icu_hazard_ratios
    description: >-
      How each covariate's effect changes over the stay, from the fit in `icu_coefficients`. One
      row per model, cause, covariate and landmark. The penalty pulls ratios and their intervals
      towards 1, markedly where there are only a few hundred events.
    data_tests:
      - unique_key:
          arguments:
            columns: [model, cause, covariate, landmark_hour]
      - every_row:
          name: icu_hazard_ratios_lie_in_their_intervals
          arguments:
            condition: hazard_ratio between lower and upper
    columns:
      - *cause
      - name: covariate
        description: A feature, or the flag that it is missing.
      - &landmark_hour
        name: landmark_hour
        description: The time of prediction, in hours since ICU entry.
      - name: hazard_ratio
        description: The factor on the hazard for the change in `per`, all else being equal.
      - name: lower
        description: Lower end of the 95% interval, from errors clustered by patient.
      - name: upper
        description: Upper end of that interval.
      - name: step
        description: The change in `per` as a number. It is 1 for a flag and for a doubling.
      - name: per
        description: >-
          The change that the ratio is for: `yes against no`, `doubling`, or a rise such as `+10`
          in the covariate's own unit.

  - name: icu_incidence_curves
    description: >-
      Predicted and observed cumulative incidence of infection within the horizon, among training
      patients scored out of fold. One row per model, landmark, quartile and time ahead.
    data_tests:
      - unique_key:
          arguments:
            columns: [model, landmark_hour, quartile, hours_ahead]
    columns:
      - *landmark_hour
      - &quartile
        name: quartile
        description: >-
          The quarter of the landmark's rows by the model's linear predictor for infection, from 1
          (lowest) to 4.
      - name: hours_ahead
        description: Hours after the landmark, from 0 to the horizon in 24 steps.
      - name: predicted
        description: The mean predicted probability of an infection by then.
      - name: observed
        description: The Aalen–Johansen estimate of that probability.
      - name: at_risk
        description: Rows in the quartile at the landmark.

  - name: icu_warning_times
    description: >-
      When each predicted curve of `icu_incidence_curves` reaches a warning level. One row per
      model, landmark, quartile and level.
    data_tests:
      - unique_key:
          arguments:
            columns: [model, landmark_hour, quartile, warning_level]
    columns:
      - *landmark_hour
      - *quartile
      - name: warning_level
        description: A cumulative incidence of 0.02, 0.04, 0.08 (the ICU paper's example) or 0.16.
      - name: hours_to_warning
        description: The first `hours_ahead` at or above the level. Null if it is not reached.
      - name: lead_hours
        description: How much sooner than `lmcr` this model reaches it. Null unless both do.

  - name: icu_drop_one
    description: >-
      What each covariate adds to the out-of-fold AUROC of a landmark supermodel, which is refitted
      without it by one Newton step. One row per model, covariate and landmark.
    data_tests:
      - unique_key:
          arguments:
            columns: [model, covariate, landmark_hour]
    columns:
      - name: covariate
        description: The feature that is left out, together with its missing flag.
      - *landmark_hour
      - name: auroc_full
        description: The AUROC with every covariate. Null at a landmark without an infection.
      - name: auroc
        description: The AUROC without this one.
      - name: relative_change
        description: "`auroc` over `auroc_full`, less 1. Below zero where the covariate helps."

unit_tests:
  - name: lead_time_is_measured_against_lmcr
    model: icu_warning_times
    given:
      - input: ref('icu_incidence_curves')
        format: csv
        rows: |
          model,landmark_hour,quartile,hours_ahead,predicted
          lmcr,96,4,12,0.03
          lmcr,96,4,24,0.08
          deep_lmcr,96,4,12,0.09
          deep_lmcr,96,4,24,0.17
    expect:
      format: csv
      rows: |
        model,warning_level,hours_to_warning,lead_hours
        lmcr,0.02,12,0
        lmcr,0.04,24,0
        lmcr,0.08,24,0
        lmcr,0.16,,
        deep_lmcr,0.02,12,0
        deep_lmcr,0.04,12,12
        deep_lmcr,0.08,12,12
        deep_lmcr,0.16,24,
