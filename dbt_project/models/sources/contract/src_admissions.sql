-- One row per input row, typed, from files or from a mapping.
select * from {{ contract_input('admissions') }}
