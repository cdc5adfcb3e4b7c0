-- One row per admission: what was known of the patient when it began.
with admissions as (
    select
        *,
        row_number() over (partition by patient_id order by admitted_at, admission_id) - 1
            as earlier_admissions
    from {{ ref('int_admissions') }}
),

earlier as (
    select
        admissions.admission_id,
        max(previous.ended_at) as last_ended_at,
        count(
            case when {{ hours_between('previous.ended_at', 'admissions.admitted_at') }} < 24 * 365 then 1 end
        ) as admissions_past_year
    from admissions
    inner join admissions as previous
        on
            admissions.patient_id = previous.patient_id
            and admissions.earlier_admissions > previous.earlier_admissions
            and admissions.admitted_at >= previous.ended_at
    group by admissions.admission_id
),

texts as (
    {% for field in admission_groups() %}
        select distinct
            '{{ field }}' as field,
            {{ field }} as text
        from admissions
        {% if not loop.last %}union all{% endif %}
    {% endfor %}
),

grouped as (
    select
        texts.field,
        texts.text,
        {{ last_by("coalesce(rules.group_name, '')", ['-rules.priority', 'rules.phrase']) }}
            as group_name
    from texts
    inner join {{ source('dictionaries', 'admission_groups') }} as rules
        on
            texts.field = rules.field
            and instr(
                ' ' || translate(lower(texts.text), '/-_,.()', '       ') || ' ',
                ' ' || translate(lower(rules.phrase), '/-_,.()$', '        ')
            ) > 0
    group by texts.field, texts.text
)

select
    admissions.patient_id,
    admissions.admission_id,
    admissions.age,
    admissions.sex = 'male' as is_male,
    {{ admission_is_planned('admissions.admission_type') }} as is_planned_admission,
    {% for field, groups in admission_groups().items() %}
        {% for group in groups %}
            case
                when admissions.{{ field }} is not null
                    then coalesce({{ field }}_of.group_name = '{{ group }}', false)
            end as {{ field }}_{{ group }},
        {% endfor %}
    {% endfor %}
    admissions.earlier_admissions,
    coalesce(earlier.admissions_past_year, 0) as admissions_past_year,
    {{ hours_between('earlier.last_ended_at', 'admissions.admitted_at') }} / 24
        as days_since_discharge
from admissions
left join earlier on admissions.admission_id = earlier.admission_id
{% for field in admission_groups() %}
    left join grouped as {{ field }}_of
        on {{ field }}_of.field = '{{ field }}' and admissions.{{ field }} = {{ field }}_of.text
{% endfor %}
