-- One row per champion score and leading reason.
with reasons as (
    {% for task in tasks() %}
        {% for rank in [1, 2, 3] %}
            select
                '{{ task }}' as task,
                patient_id,
                stay_id,
                scored_at,
                {{ rank }} as reason_rank,
                reason_{{ rank }} as feature,
                reason_{{ rank }}_value as feature_value
            from {{ ref(task ~ '_scores') }}
            where reason_{{ rank }} is not null
            {% if not loop.last %}union all{% endif %}
        {% endfor %}
        {% if not loop.last %}union all{% endif %}
    {% endfor %}
)

select
    reasons.*,
    case
        when reasons.feature like 'cnn%' then 'Pattern in the vital signs'
        when described.label is null then replace(reasons.feature, '_', ' ')
        when reasons.feature_value is null then concat(described.label, ': not recorded')
        when described.unit = 'yes or no' and reasons.feature_value = 1 then described.label
        when described.unit = 'yes or no' and reasons.feature_value = 0
            then concat(described.label, ': no')
        when described.unit = 'yes or no'
            then concat(described.label, ': ', cast(round(100 * reasons.feature_value) as int), '%')
        else
            concat_ws(
                '', described.label, ': ',
                case
                    when abs(reasons.feature_value) >= 100 or reasons.feature_value % 1 = 0
                        then cast(cast(round(reasons.feature_value) as bigint) as string)
                    when abs(reasons.feature_value) >= 10
                        then cast(round(reasons.feature_value, 1) as string)
                    else cast(round(reasons.feature_value, 2) as string)
                end,
                case
                    when described.unit not in ('ingredients', 'readings', 'share')
                        then concat(' ', replace(described.unit, '10^9/L', '×10⁹/L'))
                end
            )
    end as reason
from reasons
left join {{ ref('catalog') }} as described
    on reasons.task = described.task and reasons.feature = described.feature
