-- One row per input table and finding. Apart from notes, a table's rows add up to its input.
-- A name is cut short, and only the commonest are listed, so that no file's text is copied here.
{% set listed_names = 500 %}

with findings as (
    select * from {{ ref('input_findings') }}
),

counted as (
    select
        source_table,
        coalesce(reason, 'used') as finding,
        case when reason is null then 'used' when cure is null then 'set aside' else 'bad' end
            as status,
        cure,
        left(unmapped_name, 80) as unmapped_name,
        sum(row_count) as row_count
    from findings
    group by all
    union all
    select
        'medications' as source_table,
        'unmapped drug' as finding,
        'note' as status,
        null as cure,
        left(drug, 80) as unmapped_name,
        sum(order_count) as row_count
    from {{ ref('int_drug_names') }}
    where ingredient is null
    group by all
    union all
    -- Such an order counts as not systemic, and so could hide an infection.
    select
        'medications' as source_table,
        'unmapped route' as finding,
        'note' as status,
        null as cure,
        left(route, 80) as unmapped_name,
        count(*) as row_count
    from {{ ref('int_drug_orders') }}
    where route_kind = 'unknown'
    group by all
),

listed as (
    select
        *,
        case
            when row_number() over (
                partition by source_table, finding order by row_count desc, unmapped_name asc
            ) <= {{ listed_names }} then unmapped_name
        end as listed_name
    from counted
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
    source_table,
    concat_ws(': ', finding, listed_name) as finding,
    cast(sum(row_count) as bigint) as row_count,
    status,
    listed_name as unmapped_name,
    cure
from listed
group by all
union all
select
    source_table,
    finding,
    cast(sum(row_count) as bigint) as row_count,
    'note' as status,
    null as unmapped_name,
    null as cure
from notes
group by all
order by source_table asc, row_count desc, finding asc
