version: 2

models:
  - name: alert_thresholds
    description: >-
      The alerts that each model would raise and what they would achieve, with the silence period
      applied. It marks the threshold in force. One row per task, model, split and threshold.
    data_tests:
      - unique_key:
          arguments:
            columns: [task, model, split, threshold]
      - every_row:
          name: alert_thresholds_add_up
          arguments:
            condition: alerts = true_alerts + false_alerts + after_onset_alerts + unjudged_alerts
    columns:
      - name: is_champion
        description: Whether this is the model that the task's alerts and worklist use.
      - &split
        name: split
        description: >-
          `cross_validation` for patients the model was trained on, each scored by the fold model
          that left them out; `test` for patients it never saw.
      - name: threshold
        description: The lowest risk that raises an alert.
      - name: basis
        description: >-
          `setting` for the site's own threshold, `budget` for the one that keeps this model within
          the site's budget, `grid` for a round figure to compare with.
      - name: is_in_force
        description: Whether `alerts` and `worklist` use this model and threshold.
      - name: withheld_reason
        description: On a champion's rows, why it has no threshold in force and raises no alert.
      - name: silence_hours
        description: How long after an alert the same stay raises no other.
      - name: patient_days
        description: Days under watch, which is the number of scores times the days between scores.
      - name: alerts_per_100_days
        description: All alerts, per 100 of those days.
      - name: alerts
        description: All alerts, which are true, false, after an onset or unjudged.
      - name: true_alerts
        description: Alerts that an infection followed within the horizon.
      - name: early_alerts
        description: Those of the false alerts that an infection followed later in the stay.
      - name: false_alerts
        description: Alerts that no infection followed within the horizon.
      - name: after_onset_alerts
        description: >-
          Alerts between an onset and the time it became known, which are neither warnings nor
          false.
      - name: unjudged_alerts
        description: >-
          Alerts whose outcome is censored or can still change, or that lie past the cohort's last
          landmark.
      - name: infections
        description: Infections that a judged score preceded within the horizon.
      - name: infections_caught
        description: Those with a true alert.
      - name: sensitivity
        description: Infections caught, as a share of infections.
      - name: sensitivity_lower
        description: Lower end of its 95% interval from resampling patients.
      - name: sensitivity_upper
        description: Upper end of that interval.
      - name: number_needed_to_evaluate
        description: True and false alerts for each true one. Null without a true alert.
      - name: number_needed_to_evaluate_lower
        description: Lower end of its 95% interval from resampling patients.
      - name: number_needed_to_evaluate_upper
        description: Upper end of that interval.
      - name: median_lead_hours
        description: Median hours from a caught infection's first true alert to its onset.
      - name: median_hours_before_known
        description: Median hours from that alert until the records showed the infection.

  - name: alerts
    description: >-
      One row per alert that a task's champion raises at the threshold in force. Retraining, or a
      new threshold, replays the past under the new rule.
    data_tests:
      - unique_key:
          arguments:
            columns: [alert_id]
      - every_row:
          name: alerts_reach_the_threshold
          arguments:
            condition: risk >= threshold
    columns:
      - name: alert_id
        description: A hash of the task, the time and the stay, and so the same at every refresh.
      - name: time_point
        description: The landmark hour (ICU) or the hospital day (C. difficile).
      - name: scored_at
        description: When the score raised the alert.
      - name: unit
        description: Where the patient was then.
      - name: bed
        description: Their bed then.
      - *split
      - name: risk
        description: The risk of infection within the horizon, from 0 to 1.
      - name: threshold
        description: The threshold in force.
      - name: is_replay
        description: >-
          Whether the score lies before this model was trained, so that no ward saw it then.
      - name: verdict
        description: >-
          With hindsight: `true` (infection within the horizon), `early` (infection later in the
          stay), `false`, `after_onset` (the infection had begun but was not yet known) or
          `unjudged`. It changes as outcomes settle.
      - name: hours_to_onset
        description: With hindsight, hours until the stay's infection began; negative after it.
      - name: silent_until
        description: The first moment at which this stay can raise another alert.

  - name: worklist
    description: >-
      Everyone in hospital at `as_of`, scored or not, with each task's current risk and alert. One
      row per admission.
    data_tests:
      - unique_key:
          arguments:
            columns: [admission_id]
      - every_row:
          name: worklist_has_a_risk_only_if_scored
          arguments:
            condition: >-
              (icu_status = 'scored') = (icu_risk is not null)
              and (cdi_status = 'scored') = (cdi_risk is not null)
    columns:
      - name: as_of
        description: The moment up to which the data is complete.
      - name: unit
        description: Where the patient is. Null between units.
      - name: bed
        description: Their bed.
      - name: is_icu
        description: Whether that unit is an ICU.
      - name: admitted_at
        description: When the admission began.
      - name: hospital_day
        description: The calendar day of the admission, the first being 1.
      - name: age
        description: Years of age at admission.
      - name: sex
        description: >-
          `female` or `male`, where recorded.
      - name: in_isolation
        description: Whether an isolation that began since the previous admission is running.
      - name: has_alert
        description: Whether either task's alert is `new`, `continuing` or `recent`.
      - name: icu_status
        description: >-
          `scored`, or why there is no current risk of ICU-acquired infection: `not in ICU`, `under
          age`, `infected`, `no model`, `too early` or `not scored`.
      - name: icu_model
        description: The champion that gave the risk.
      - name: icu_scored_at
        description: When the latest score was given.
      - name: icu_risk
        description: The latest risk of ICU-acquired infection within the horizon, from 0 to 1.
      - name: icu_risk_change
        description: That risk less the previous score's. Null at a first score.
      - name: icu_reasons
        description: The three leading reasons for the risk, strongest first, between semicolons.
      - name: icu_threshold
        description: The alert threshold in force.
      - name: icu_alerts_withheld_reason
        description: Why the champion raises no alert. Null if it does.
      - name: icu_alert_state
        description: >-
          `new` if the latest score raised an alert; `continuing` if it is high but silenced;
          `recent` if it is low but the last alert's silence still runs; else `none`, or `no
          threshold`. Null without a current risk.
      - name: icu_alert_id
        description: The stay's latest alert, in `alerts`, while there is a current risk.
      - name: icu_alerted_at
        description: When that alert was raised.
      - name: cdi_status
        description: >-
          `scored`, or why there is no current risk of C. difficile: `positive`, `no model`, `too
          early` or `not scored`.
      - name: cdi_model
        description: The champion that gave the risk.
      - name: cdi_scored_at
        description: When the latest score was given.
      - name: cdi_risk
        description: The latest risk of C. difficile within the horizon, from 0 to 1.
      - name: cdi_risk_change
        description: That risk less the previous score's. Null at a first score.
      - name: cdi_reasons
        description: The three leading reasons for the risk, strongest first, between semicolons.
      - name: cdi_threshold
        description: The alert threshold in force.
      - name: cdi_alerts_withheld_reason
        description: Why the champion raises no alert. Null if it does.
      - name: cdi_alert_state
        description: >-
          `new` if the latest score raised an alert; `continuing` if it is high but silenced;
          `recent` if it is low but the last alert's silence still runs; else `none`, or `no
          threshold`. Null without a current risk.
      - name: cdi_alert_id
        description: The stay's latest alert, in `alerts`, while there is a current risk.
      - name: cdi_alerted_at
        description: When that alert was raised.
