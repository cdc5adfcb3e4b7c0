-- One row per input row that is not used. It identifies patients, so it is never published.
{{ config(materialized='view') }}

{% set tables = {
    'patients': ['null', 'null'],
    'admissions': ['admission_id', 'admitted_at'],
    'unit_stays': ["concat_ws(' ', admission_id, unit)", 'entered_at'],
    'observations': ["concat_ws(' ', concept, value, given_unit)", 'observed_at'],
    'monitor_vitals': ['null', 'known_at'],
    'medications': ['drug', 'started_at'],
    'microbiology': ["concat_ws(' ', specimen_id, test)", 'collected_at'],
    'devices': ['device', 'started_at'],
    'notes': ['note_id', 'written_at'],
    'infection_onsets': ['null', 'onset_at'],
    'infection_reviews': ['decision', 'onset_at'],
} %}

{% for table, (record, moment) in tables.items() %}
    select
        '{{ table }}' as source_table,
        _file as file,
        set_aside as reason,
        patient_id,
        cast({{ record }} as string) as record,
        cast({{ moment }} as timestamp) as occurred_at
    from {{ ref('stg_' ~ table) }}
    where set_aside is not null
    {% if not loop.last %}union all{% endif %}
{% endfor %}
