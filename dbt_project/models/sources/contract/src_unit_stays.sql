{{ contract_input('unit_stays') }}
