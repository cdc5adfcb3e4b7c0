-- One row per patient. The fingerprint changes whenever any of their labels or features could:
-- with their input, and with `as_of` while something of theirs is open or not yet settled.
-- depends_on: {{ ref('feed_check') }}

with settling as (
    select
        as_of,
        -- A date without a time adds a day, and its assumed delay starts after that.
        48 + {{ setting('lab_delay_hours') }} + {{ setting('note_delay_hours') }}
        + {{ setting('microbiology_delay_hours') }} + {{ setting('cdi_test_delay_hours') }}
        + greatest(
            {{ setting('icu_horizon_hours') }} + {{ setting('icu_label_delay_hours') }},
            24 * {{ setting('cdi_horizon_days') }} + {{ setting('cdi_label_delay_hours') }}
        ) as settling_hours
    from {{ ref('data_clock') }}
),

states as (
    select
        inputs.patient_id,
        inputs.source_table,
        inputs.rows_hash,
        -- Whether the site has a kind of data at all decides how every patient is labelled.
        (select count(distinct given.source_table) from {{ ref('patient_inputs') }} as given)
            as tables_with_rows,
        case
            when
                inputs.is_open
                or {{ hours_between('inputs.latest_at', 'settling.as_of') }}
                <= settling.settling_hours
                then settling.as_of
        end as live_at
    from {{ ref('patient_inputs') }} as inputs
    cross join settling
)

select
    patient_id,
    {{ rows_hash('states') }} as fingerprint
from states
group by patient_id
