-- One row per specimen, organism and antibiotic tested against it.
{{ config(enabled=setting('source') == 'mimic3') }}

select * from {{ ref('mimic_microbiology') }}
