{{ contract_input('devices') }}
