sources:
  - name: dictionaries
    schema: dictionaries
    tables:
      - name: drugs
        description: One row per ingredient or fixed combination. An empty flag means false.
        config: {meta: {key: [ingredient]}}
        columns:
          - {name: ingredient, data_type: string, config: {meta: {required: true}}}
          - {name: drug_class, data_type: string}
          - {name: is_antimicrobial, data_type: boolean}
          - {name: is_antibiotic, data_type: boolean}
          - {name: is_high_risk, data_type: boolean}
          - {name: is_proton_pump_inhibitor, data_type: boolean}
          - {name: is_h2_antagonist, data_type: boolean}
          - {name: usual_route, data_type: string}
          - {name: stays_in_gut, data_type: boolean}
          - {name: treats_cdi_in_gut, data_type: boolean}
      - name: drug_names
        description: One row per brand name or other spelling of an ingredient.
        config: {meta: {key: [name]}}
        columns:
          - {name: name, data_type: string, config: {meta: {required: true}}}
          - {name: ingredient, data_type: string, config: {meta: {required: true}}}
      - name: drug_combinations
        description: Two ingredients that are one drug when a name holds both.
        config: {meta: {key: [first_part, second_part]}}
        columns:
          - {name: first_part, data_type: string, config: {meta: {required: true}}}
          - {name: second_part, data_type: string, config: {meta: {required: true}}}
          - {name: ingredient, data_type: string, config: {meta: {required: true}}}
      - name: routes
        description: One row per word for a route or dose form, as parenteral, enteral or local.
        config: {meta: {key: [route]}}
        columns:
          - {name: route, data_type: string, config: {meta: {required: true}}}
          - {name: kind, data_type: string, config: {meta: {required: true}}}
          - {name: in_drug_names, data_type: string}
      - name: order_words
        description: One row per word that tells an order of a drug from a test of its blood level.
        config: {meta: {key: [word]}}
        columns:
          - {name: word, data_type: string, config: {meta: {required: true}}}
          - {name: kind, data_type: string, config: {meta: {required: true}}}
      - name: prophylaxis
        description: Ingredients and routes whose orders are no sign of a new infection.
        config: {meta: {key: [ingredient, route]}}
        columns:
          - {name: ingredient, data_type: string, config: {meta: {required: true}}}
          - {name: route, data_type: string, config: {meta: {required: true}}}
          - {name: is_prophylaxis, data_type: boolean}
          - {name: reason, data_type: string}
