-- One row per patient: the test set, or a training fold. A hash of the identifier decides, so
-- that a patient keeps their place as data arrives, and has the same one in every task.
-- No model may be trained on input that is about to stop the run.
-- depends_on: {{ ref('input_gate') }}
with hashed as (
    select
        patient_id,
        min(admitted_at) as first_admitted_at,
        {{ hex_to_integer('substring(md5(patient_id), 1, 7)') }} / pow(16, 7) as draw,
        {{ hex_to_integer('substring(md5(patient_id), 8, 7)') }} % {{ setting('folds') }} as fold
    from {{ ref('int_admissions') }}
    group by patient_id
),

assigned as (
    select
        *,
        {% if setting('test_period_start') %}
            cast({{ literal(setting('test_period_start')) }} as timestamp) as test_period_start,
            first_admitted_at >= test_period_start as is_test
        {% else %}
            cast(null as timestamp) as test_period_start,
            draw < {{ setting('test_share') }} as is_test
        {% endif %}
    from hashed
)

select
    patient_id,
    case when is_test then 'test' else 'train' end as split,
    case when not is_test then fold end as fold,
    case when not is_test then test_period_start end as trains_before
from assigned
