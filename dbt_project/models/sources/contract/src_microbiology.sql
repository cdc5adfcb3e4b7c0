{{ contract_input('microbiology') }}
