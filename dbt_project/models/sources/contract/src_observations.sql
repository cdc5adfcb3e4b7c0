{{ contract_input('observations') }}
