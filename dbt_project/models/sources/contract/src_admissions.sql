{{ contract_input('admissions') }}
