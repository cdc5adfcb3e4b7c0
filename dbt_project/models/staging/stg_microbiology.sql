-- One row per input row. Collection is known at once; the result, and `known_at`, only once it
-- is released, and both are null until then.
with worded as (
    select
        *,
        case
            when specimen in ('faeces', 'feces', 'faecal', 'fecal') then 'stool'
            when
                specimen in (
                    'blood_culture', 'whole_blood', 'venous_blood', 'arterial_blood',
                    'peripheral_blood'
                )
                then 'blood'
            else specimen
        end as material,
        -- Laboratories write verdicts in the organism's place. Only its start is read, because
        -- a coagulase-negative staphylococcus is a positive.
        case
            when lower(organism) like '%cancel%' then 'cancelled'
            when
                lower(organism) in ('negative', 'neg', 'not detected')
                -- Beside a positive, this is only how some exports write an empty value.
                or (lower(organism) = 'none' and result is distinct from 'positive')
                or lower(organism) like 'negative for%'
                or lower(organism) like 'no %'
                then 'negative'
        end as organism_verdict,
        {{ end_if_date('collected_at') }} as collection_known_at,
        case
            when test like 'cdiff%' then {{ setting('cdi_test_delay_hours') }}
            else {{ setting('microbiology_delay_hours') }}
        end as delay_hours
    from {{ event_rows('microbiology') }}
),

timed as (
    select
        *,
        case
            when result = 'cancelled' then result
            else coalesce(organism_verdict, nullif(result, 'pending'))
        end as verdict,
        greatest(
            collection_known_at,
            coalesce(
                {{ end_if_date('available_at') }},
                {{ add_hours('collection_known_at', 'delay_hours') }}
            )
        ) as released_at
    from worded
),

released as (
    select
        *,
        verdict is not null and released_at <= {{ as_of() }} as is_released,
        count(verdict) over (partition by patient_id, specimen_id, test, unusable) as verdicts
    from timed
)

select
    patient_id,
    specimen_id,
    material as specimen,
    test,
    collected_at,
    collected_at_is_date,
    collection_known_at,
    case when is_released then released_at end as known_at,
    case when is_released then verdict end as result,
    case
        when is_released and organism_verdict is null and lower(organism) <> 'none' then organism
    end as organism,
    _file,
    case
        when is_released and result = 'positive' and verdict <> 'positive'
            then 'not positive, as organism says'
        when test like 'cdiff%' and material <> 'stool'
            then 'C. difficile test on a specimen that is not stool, which no label uses'
    end as remark,
    case
        when unusable is null and verdict is null and verdicts > 0 then 'replaced by a later row'
        else {{ unusable_or_unknown('collection_known_at') }}
    end as set_aside
from released
