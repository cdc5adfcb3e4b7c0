{# The index of the first landmark at or after a number of hours since ICU entry; may be negative. #}
{% macro first_landmark_from(hours) -%}
    ceil(({{ hours }} - {{ setting('icu_first_landmark_hour') }}) / {{ setting('icu_landmark_step_hours') }})
{%- endmacro %}


{# The index of the last landmark at or before a number of hours since ICU entry. #}
{% macro last_landmark_by(hours) -%}
    floor(({{ hours }} - {{ setting('icu_first_landmark_hour') }}) / {{ setting('icu_landmark_step_hours') }})
{%- endmacro %}


{# In a select list: one row per landmark whose window of `width` hours holds that hour of the stay. #}
{% macro landmarks_within(hours, width) -%}
    {{ series(
        'greatest(0, ' ~ first_landmark_from(hours) ~ ')',
        first_landmark_from(hours ~ ' + ' ~ width) ~ ' - 1'
    ) }}
{%- endmacro %}
