-- One row per input table, file and fate of its rows. `unmapped_name` is the word to add to a
-- dictionary, and `remark` what was done to rows that are used. `is_catalogued` marks a name that
-- comes from the source's own list of codes, and not from a patient's row.
{% set with_remarks = ['patients', 'admissions', 'unit_stays', 'monitor_vitals', 'microbiology'] %}

with counted as (
    {% for table in contract_tables() %}
        select
            '{{ table }}' as source_table,
            _file as file,
            set_aside,
            {% if table in with_remarks %}
                case when set_aside is null then remark end as remark,
            {% else %}
                cast(null as string) as remark,
            {% endif %}
            {{ unmapped_name(table) }} as unmapped_name,
            false as is_catalogued,
            count(*) as row_count
        from {{ ref('stg_' ~ table) }}
        group by all
        union all
    {% endfor %}
    select
        source_table,
        file,
        reason as set_aside,
        null as remark,
        item as unmapped_name,
        {{ 'is_catalogued' if is_mimic() else 'false' }} as is_catalogued,
        row_count
    from {{ ref('mimic_source_rows') if is_mimic() else source('loader', 'source_rows') }}
    where row_count > 0
),

-- The number of a malformed row follows its reason, in brackets.
merged as (
    select
        source_table,
        file,
        split_part(set_aside, ' (', 1) as reason,
        remark,
        unmapped_name,
        is_catalogued,
        cast(sum(row_count) as bigint) as row_count
    from counted
    group by all
)

select
    *,
    -- What a sound feed also holds has no cure, and does not count as bad.
    case
        when
            reason in (
                'not yet known', 'duplicate row', 'replaced by a later row', 'empty value',
                'empty text', 'unmapped concept', 'unmapped unit', 'unmapped test',
                'unmapped device', 'its admission is set aside', 'entered_at after discharge',
                'within another admission',
                -- Pharmacy systems record an order that was withdrawn this way.
                'stopped_at before started_at'
            )
            then null
        when reason = 'unmapped item' or reason like 'left out: %' then null
        when reason = 'row is not UTF-8' then 'Save the file as UTF-8.'
        when reason in ('row is too long', 'text too long')
            then 'Shorten the text, or raise max_note_characters.'
        when reason like 'row %'
            then 'Give each row one value per heading, and quote values that hold the separator.'
        when reason like '% is not a date' or reason like '% is not a timestamp'
            then 'Write dates as YYYY-MM-DD and times as YYYY-MM-DD HH:MM:SS.'
        when reason like '% is not yes or no' or reason like '% is not a boolean'
            then 'Write true or false.'
        when reason like '% is not a %' then 'Write a number, or leave the value empty.'
        when reason like 'empty %' then 'Fill the column in.'
        when reason like '% in the future'
            then 'Check the timezone setting, or set shifted_dates if dates were moved on purpose.'
        when reason like '% too long after %' then 'Correct the times, or raise max_stay_days.'
        when reason = 'never closed' then 'Fill in discharged_at, or raise max_open_stay_days.'
        when reason like 'never closed, %' then 'Fill in discharged_at.'
        when reason like 'overlaps %' then 'Correct admitted_at and discharged_at.'
        when reason like '% before %'
            then 'Correct the times, and check the order of day and month.'
        when reason like 'conflicting %'
            then 'Keep one row for each, or deliver the correction in a later file.'
        when reason like 'unknown %'
            then 'Write identifiers alike in every table, with any leading zeros.'
        when reason = 'implausible value'
            then 'Check the unit column, or widen the range in dictionaries/concepts.csv.'
        when reason = 'unmapped result' then 'Write positive, negative, cancelled or nothing.'
        when reason = 'unmapped decision' then 'Write confirm, reject or add.'
        when reason is not null then 'Correct these rows.'
    end as cure
from merged
