-- One row per charted sign, coma score or laboratory result.
{{ config(enabled=setting('source') == 'mimic3') }}

select * from {{ ref('mimic_observations') }}
