models:
  - name: icu_salient_intervals
    description: >
      One row per ICU stay and scoring time: the network's score, and the 8 h of signals that
      stirred it most. Empty while the network is not trained.
    data_tests:
      - unique_key:
          arguments:
            columns: [icu_stay_id, landmark_at]
      - every_row:
          arguments:
            condition: not has_signals or salient_end_at <= landmark_at
    columns:
      - name: landmark_at
        description: The time of the score.
      - name: has_signals
        description: >
          False where the network's window holds no reading. The columns after this one are then
          empty, and deep_lmcr rests on its other covariates.
      - name: cnn_score
        description: The risk of infection from the signals alone, as deep_lmcr takes it.
      - name: salient_start_at
        description: The start of the 8 h with the most SMOE saliency.
      - name: salient_end_at
        description: The end of those 8 h.
      - &salient_class
        name: salient_class
        description: >
          0 to 15, from the interval's means: 1 for a heart rate of 90 or more, plus 2 for a mean
          arterial pressure of 80 or less, 4 for an SpO2 of 95 or less and 8 for a respiratory rate
          of 24 or more. A sign without a reading adds nothing.
      - &salient_conditions
        name: salient_conditions
        description: The class in words.

  - name: icu_salient_classes
    description: >
      One row per network, placement and class: histograms of the clinical class by outcome, over
      the training patients' windows, each explained by the network that left its patient out.
    data_tests:
      - unique_key:
          arguments: {columns: [network, placement, salient_class]}
    columns:
      - &network
        name: network
        description: >
          `cnn` for the network in use, as of its training. With network_study, also `day 3`,
          `day 7` and `day 10`.
      - &placement
        name: placement
        description: The most `salient` 8 h of each window or, as a control, a `random` 8 h.
      - *salient_class
      - *salient_conditions
      - &infected_windows
        name: infected_windows
        description: Windows that an infection followed within the horizon.
      - &other_windows
        name: other_windows
        description: Windows that no infection followed within the horizon.
      - name: infected_share
        description: This class's share of the infected windows.
      - name: other_share
        description: This class's share of the other windows.

  - name: icu_salient_class_tests
    description: >
      One row per network and placement: whether the histograms in icu_salient_classes differ by
      outcome. A difference that random intervals show too owes nothing to saliency.
    data_tests:
      - unique_key:
          arguments: {columns: [network], nullable: [placement]}
    columns:
      - *network
      - *placement
      - *infected_windows
      - *other_windows
      - name: ks_p_value
        description: >
          The paper's two-sample Kolmogorov-Smirnov test. It takes the classes as ordered and the
          windows as independent, and neither is so.
      - name: permutation_p_value
        description: A chi-square test on one window per patient, by shuffling patients' outcomes.
      - name: reason
        description: Why this day has no network. Empty otherwise.

  - name: icu_saliency_examples
    description: >
      One row per example window and bin: the SMOE maps and signals of the three highest scores that
      an infection followed and the three highest that none did, without identifiers or dates.
    config:
      meta:
        column_patterns:
          "heart_rate|mean_arterial_pressure|pulse_pressure|spo2|respiratory_rate": >
            The sign's mean in the bin. Empty in a gap.
    data_tests:
      - unique_key:
          arguments: {columns: [example, hours_before_landmark]}
    columns:
      - name: example
        description: The window's number. Each is from another patient.
      - name: precedes_infection
        description: Whether an infection followed within the horizon.
      - name: hours_before_landmark
        description: The hours from the end of the bin to the score.
      - name: saliency
        description: SMOE saliency, from 0 to 1, relative to the rest of the window.
      - name: is_salient
        description: Whether the bin is in the most salient 8 h.

  - name: icu_cnn_score_distribution
    description: >
      One row per landmark and settled outcome: the spread of the network's score. No patient is
      scored by a network that learnt from them.
    config:
      meta:
        column_patterns:
          'score_p\d+': The percentile of the score that the name gives.
    data_tests:
      - unique_key:
          arguments: {columns: [outcome], nullable: [landmark_hour]}
    columns:
      - name: landmark_hour
        description: Hours since ICU entry. Empty in the rows that pool all landmarks.
      - name: outcome
        description: The first of infection, death and discharge within the horizon, or none.
      - name: windows
        description: The number of scores.
      - name: mean_score
        description: The mean score.

  - name: icu_cnn_score_correlations
    description: >
      One row per vital sign: how much of the network's score its 24 h mean already tells.
    data_tests:
      - unique_key:
          arguments: {columns: [concept]}
    columns:
      - name: concept
        description: The vital sign.
      - name: windows
        description: The landmark rows with both a score and a mean.
      - name: correlation
        description: Pearson's correlation. Empty if either is constant.

  - name: icu_network_comparison
    description: >
      One row per learner and metric: the network against logistic regression, a linear SVM, an MLP
      and a CNN-LSTM on the same windows, in cross-validation. Empty unless network_study is on.
    data_tests:
      - unique_key:
          arguments: {columns: [model, metric]}
    columns:
      - name: model
        description: "`cnn`, `cnn_lstm`, `logistic_regression`, `linear_svm` or `mlp`."
      - name: metric
        description: "`auroc` over all windows, or `auroc_global`."
      - name: estimate
        description: The metric's value.
      - name: lower
        description: The lower end of its 95% interval, from resampling patients.
      - name: upper
        description: The upper end of that interval.
