-- One row per period with a device or in isolation.
{{ config(enabled=setting('source') == 'mimic4') }}

select * from {{ ref('mimic_devices') }}
