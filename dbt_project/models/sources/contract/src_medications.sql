{{ contract_input('medications') }}
