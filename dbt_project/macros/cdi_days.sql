{#
    Which day after a midnight a moment falls in, from 1. A day includes the midnight that ends it,
    since the score at that midnight sees it. Labels count dates instead, with day_number.
#}
{% macro day_from_midnight(midnight, moment) -%}
    cast(ceil({{ hours_between(midnight, moment) }} / 24) as integer)
{%- endmacro %}


{# The same count from a fixed midnight, for facts that outlast an admission. #}
{% macro calendar_day(moment) -%}
    {{ day_from_midnight("cast('2000-01-01' as timestamp)", moment) }}
{%- endmacro %}


{# Groups of drugs for the daily flags and for history, each with its test on the drug dictionary. #}
{% macro drug_groups() %}
    {{ return({
        'antibiotic': 'is_antibiotic',
        'high_risk_antibiotic': 'is_antibiotic and is_high_risk',
        'proton_pump_inhibitor': 'is_proton_pump_inhibitor',
        'h2_antagonist': 'is_h2_antagonist',
    }) }}
{% endmacro %}


{# Concepts with one reading a day, at its end: 1 if the patient had the drug that day, else 0. #}
{% macro drug_flags() %}
    {{ return({
        'antibiotic': 'Antibiotic',
        'high_risk_antibiotic': 'High-risk antibiotic',
        'proton_pump_inhibitor': 'Proton pump inhibitor',
        'h2_antagonist': 'H2 antagonist',
    }) }}
{% endmacro %}


{# Likewise for what the microbiology laboratory received or reported that day. #}
{% macro microbiology_flags() %}
    {{ return({
        'culture_collected': 'Culture taken',
        'culture_positive': 'Positive culture',
        'screen_positive': 'Positive screening swab',
    }) }}
{% endmacro %}


{# The groups that free-text admission fields are put in. Each is a column of cdi_static. #}
{% macro admission_groups() %}
    {{ return({
        'ethnicity': ['white', 'black', 'asian', 'hispanic', 'other'],
        'admission_type': ['emergency', 'urgent', 'observation'],
        'admission_location': ['emergency_department', 'hospital', 'care_facility', 'referral'],
        'insurance': ['medicare', 'medicaid', 'public', 'private', 'self_pay'],
    }) }}
{% endmacro %}


{# The midnight that starts a hospital day. #}
{% macro start_of_day(hospital_day) -%}
    {{ add_hours('first_midnight', '24 * (' ~ hospital_day ~ ' - 1)') }}
{%- endmacro %}
