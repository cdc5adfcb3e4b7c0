{{ contract_input('patients') }}
