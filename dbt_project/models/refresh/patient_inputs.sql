-- One row per patient and input table. Rows without a patient stand under the empty identifier.
-- Admissions and unit stays are read after staging, where other patients' rows can set one aside.
{% set inputs = {
    'patients': ('stg_patients', [], none),
    'admissions': ('stg_admissions', ['admitted_at', 'discharged_at', 'died_at'], 'discharged_at'),
    'unit_stays': ('stg_unit_stays', ['entered_at', 'left_at'], 'left_at'),
    'observations': ('src_observations', ['observed_at', 'available_at'], none),
    'monitor_vitals': ('src_monitor_vitals', ['observed_at'], none),
    'medications': ('src_medications', ['started_at', 'stopped_at'], 'stopped_at'),
    'microbiology': ('src_microbiology', ['collected_at', 'available_at'], none),
    'devices': ('src_devices', ['started_at', 'stopped_at'], 'stopped_at'),
    'notes': ('src_notes', ['written_at', 'available_at'], none),
    'infection_onsets': ('src_infection_onsets', ['onset_at', 'available_at'], none),
    'infection_reviews': ('src_infection_reviews', ['onset_at', 'available_at'], none),
} %}

{% for table, (parent, times, ends_at) in inputs.items() %}
    select
        coalesce(patient_id, '') as patient_id,
        '{{ table }}' as source_table,
        count(*) as row_count,
        {{ rows_hash('given') }} as rows_hash,
        greatest(
            {% for time in times or ['cast(null as timestamp)'] %}
                max({{ time }}),
            {% endfor %}
            null
        ) as latest_at,
        {% if ends_at %}
            count({{ ends_at }}) < count(*) as is_open
        {% else %}
            false as is_open
        {% endif %}
    from {{ ref(parent) }} as given  -- noqa: AL05
    group by coalesce(patient_id, '')
    {% if not loop.last %}union all{% endif %}
{% endfor %}
