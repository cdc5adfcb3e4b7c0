exposures:
  - name: ward_worklist
    label: Ward worklist
    type: dashboard
    description: published/index.html, the one file of the report that holds patient identifiers.
    owner: &owner {name: The site's infection-control team}
    depends_on:
      - ref('alerts')
      - ref('cdi_risk')
      - ref('concept_values')
      - ref('concepts')
      - ref('icu_risk')
      - ref('icu_risk_outside_cohort')
      - ref('icu_salient_intervals')
      - ref('icu_scoring_rows')
      - ref('icu_signals')
      - ref('icu_signals_format')
      - ref('site')
      - ref('worklist')

  - name: infection_surveillance
    label: Infection rates
    type: dashboard
    description: The report's page of infection rates and antibiotic use.
    owner: *owner
    depends_on:
      - ref('antibiotic_days')
      - ref('infection_rates')

  - name: model_evidence
    label: Model evidence
    type: analysis
    description: The report's evidence on both tasks, the papers' analyses and the model card.
    owner: *owner
    depends_on:
      - ref('alert_thresholds')
      - ref('calibration_curves')
      - ref('catalog')
      - ref('cohort_attrition')
      - ref('crest_study_classifiers')
      - ref('crest_study_cohort')
      - ref('crest_study_roc')
      - ref('crest_study_selection')
      - ref('decision_curves')
      - ref('icu_cnn_score_correlations')
      - ref('icu_cnn_score_distribution')
      - ref('icu_drop_one')
      - ref('icu_hazard_ratios')
      - ref('icu_incidence_curves')
      - ref('icu_network_comparison')
      - ref('icu_saliency_examples')
      - ref('icu_salient_class_tests')
      - ref('icu_salient_classes')
      - ref('icu_warning_times')
      - ref('model_differences')
      - ref('model_performance')
      - ref('model_status')
      - ref('model_versions')
      - ref('performance_by_subgroup')
      - ref('performance_by_time')
      - ref('score_distributions')

  - name: operational_monitoring
    label: Data quality and monitoring
    type: dashboard
    description: The report's pages on the feed, the runs, drift and prospective performance.
    owner: *owner
    depends_on:
      - ref('calibration_by_month')
      - ref('data_quality')
      - ref('drift')
      - ref('feed_freshness')
      - ref('prospective_performance')
      - ref('run_history')
