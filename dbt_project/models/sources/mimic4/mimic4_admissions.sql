-- One row per admission.
{{ config(enabled=setting('source') == 'mimic4') }}

select * from {{ ref('mimic_admissions') }}
