{{ contract_input('infection_onsets') }}
