{# A unit without what varies between those who write it: `deg. C`, `°C` and `C` are one. #}
{% macro unit_spelling(unit) -%}
    {%- set spelling = namespace(sql="translate(lower(" ~ unit ~ "), 'µμ×³⁹ .°º˚^*', 'uux39')") -%}
    {%- for long, short in [
        ('degrees', ''), ('deg', ''), ('℃', 'c'), ('℉', 'f'), ('mcg', 'ug'), ('x10', '10'), ('10e', '10')
    ] -%}
        {%- set spelling.sql = "replace(" ~ spelling.sql ~ ", '" ~ long ~ "', '" ~ short ~ "')" -%}
    {%- endfor -%}
    {{ spelling.sql }}
{%- endmacro %}


{#
    A subquery: observations with `measured_concept`, `measured_value` in the dictionary's unit,
    `kind`, and `unmeasured`, the reason why there is no such value. Each spelling that occurs in
    `spelt_in`, which must hold all of `rows`, is looked up once.
#}
{% macro measured_rows(rows, spelt_in) -%}
    (
        with units as (
            select concept, unit, 1 as factor, 0 as shift, 1 as is_own
            from {{ source('dictionaries', 'concepts') }}
            union all
            select concept, unit, factor, coalesce(shift, 0), 0
            from {{ source('dictionaries', 'concept_units') }}
        ),

        spellings as (
            select
                seen.concept as written_concept,
                seen.written_unit,
                concepts.concept as measured_concept,
                concepts.kind,
                concepts.minimum,
                concepts.maximum,
                concepts.may_be_fraction,
                case when seen.written_unit = '' then 1 else units.factor end as factor,
                coalesce(units.shift, 0) as shift,
                row_number() over (
                    partition by seen.concept, seen.written_unit
                    order by units.unit = seen.written_unit desc, units.is_own desc, units.unit
                ) as preference
            from (select distinct concept, coalesce(unit, '') as written_unit from {{ spelt_in }}) as seen
            inner join {{ source('dictionaries', 'concepts') }} as concepts
                on {{ as_word('seen.concept') }} = concepts.concept
            left join units
                on concepts.concept = units.concept
                and seen.written_unit <> ''
                and {{ unit_spelling('seen.written_unit') }} = {{ unit_spelling('units.unit') }}
        ),

        converted as (
            select
                readings.*,
                spellings.measured_concept,
                spellings.kind,
                spellings.minimum,
                spellings.maximum,
                spellings.factor,
                case
                    when spellings.factor <> 1 or spellings.shift <> 0
                        then round((readings.value + spellings.shift) * spellings.factor, 10)
                    when spellings.may_be_fraction and readings.value <= 1
                        then round(readings.value * 100, 10)
                    else readings.value
                end as measured_value
            from {{ rows }} as readings
            left join (select * from spellings where preference = 1) as spellings
                on readings.concept = spellings.written_concept
                and coalesce(readings.unit, '') = spellings.written_unit
        )

        select
            *,
            case
                when measured_concept is null then 'unmapped concept'
                when factor is null then 'unmapped unit'
                when measured_value not between minimum and maximum then 'implausible value'
            end as unmeasured
        from converted
    )
{%- endmacro %}
