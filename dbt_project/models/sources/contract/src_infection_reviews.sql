{{ contract_input('infection_reviews') }}
