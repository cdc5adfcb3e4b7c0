-- One row per input row, typed, from files or from a mapping, and from any WFDB records.
select * from {{ contract_input('monitor_vitals') }}
{% if setting('monitor_path') %}
    union all
    select * from {{ contract_input('monitor_vitals', ref('wfdb_monitor_vitals')) }}
{% endif %}
