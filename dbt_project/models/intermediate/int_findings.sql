-- One row per input table, finding and name. A name is whatever somebody typed, so this table is
-- never published. `may_be_published` marks the names that cannot be about one patient.
with findings as (
    select * from {{ ref('input_findings') }}
),

-- An order with several ingredients has a row for each.
orders as (
    select distinct
        patient_id,
        drug,
        route,
        started_at,
        route_kind,
        doubt
    from {{ ref('int_drug_orders') }}
),

drug_notes as (
    select
        'unmapped drug' as finding,
        orders.drug as unmapped_name,
        orders.patient_id
    from {{ ref('stg_medications') }} as orders
    inner join {{ ref('int_drug_names') }} as names on orders.drug = names.drug
    where orders.set_aside is null and names.ingredient is null
    union all
    -- Such an order counts as not systemic, and so could hide an infection.
    select
        'unmapped route' as finding,
        route as unmapped_name,
        patient_id
    from orders
    where route_kind = 'unknown'
    union all
    select
        doubt as finding,
        drug as unmapped_name,
        patient_id
    from orders
    where doubt is not null
),

named_rows as (
    {% for table in ['observations', 'microbiology', 'devices'] %}
        select
            '{{ table }}' as source_table,
            set_aside as finding,
            {{ unmapped_name(table) }} as unmapped_name,
            patient_id
        from {{ ref('stg_' ~ table) }}
        where set_aside like 'unmapped %'
        union all
    {% endfor %}
    select
        'medications' as source_table,
        finding,
        unmapped_name,
        patient_id
    from drug_notes
),

-- A file with its columns out of step has other things than patients under patient_id.
shared as (
    select
        named_rows.source_table,
        named_rows.finding,
        named_rows.unmapped_name,
        count(distinct named_rows.patient_id) as patient_count
    from named_rows
    inner join {{ ref('known_patients') }} as known on named_rows.patient_id = known.patient_id
    group by named_rows.source_table, named_rows.finding, named_rows.unmapped_name
),

counted as (
    select
        source_table,
        coalesce(reason, 'used') as finding,
        case when reason is null then 'used' when cure is null then 'set aside' else 'bad' end
            as status,
        cure,
        unmapped_name,
        is_catalogued,
        sum(row_count) as row_count
    from findings
    group by all
    union all
    select
        'medications' as source_table,
        finding,
        'note' as status,
        cast(null as string) as cure,
        unmapped_name,
        false as is_catalogued,
        count(*) as row_count
    from drug_notes
    group by finding, unmapped_name
),

input_tables as (
    select * from {{ source('loader', 'input_tables') }}
),

notes as (
    select
        source_table,
        remark as finding,
        row_count
    from findings
    where remark is not null
    union all
    select
        source_table,
        case when is_given then 'no rows' else 'table is absent' end as finding,
        0 as row_count
    from input_tables
    where source_table not in (select findings.source_table from findings)
    union all
    select
        source_table,
        concat('absent columns: ', missing_columns) as finding,
        row_count
    from input_tables
    where missing_columns is not null
    {% for table in setting('mapped_tables') %}
        {% set missing = unmapped_columns(table) %}
        {% if missing %}
            union all
            select
                source_table,
                'absent columns: {{ missing | join(", ") }}' as finding,
                row_count
            from findings
            where source_table = '{{ table }}'
        {% endif %}
    {% endfor %}
)

select
    counted.source_table,
    counted.finding,
    counted.status,
    counted.cure,
    counted.unmapped_name,
    counted.is_catalogued
    or coalesce(shared.patient_count, 0) >= {{ setting('min_group_patients') }} as may_be_published,
    cast(counted.row_count as bigint) as row_count
from counted
left join shared
    on
        counted.source_table = shared.source_table
        and counted.finding = shared.finding
        and counted.unmapped_name = shared.unmapped_name
union all
select
    source_table,
    finding,
    'note' as status,
    cast(null as string) as cure,
    cast(null as string) as unmapped_name,
    false as may_be_published,
    cast(sum(row_count) as bigint) as row_count
from notes
group by source_table, finding
