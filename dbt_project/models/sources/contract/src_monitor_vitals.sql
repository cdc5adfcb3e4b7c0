{{ contract_input('monitor_vitals') }}
