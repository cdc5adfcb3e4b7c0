-- One row per admission.
{{ config(enabled=setting('source') == 'mimic3') }}

select * from {{ ref('mimic_admissions') }}
