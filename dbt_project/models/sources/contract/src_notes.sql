{{ contract_input('notes') }}
