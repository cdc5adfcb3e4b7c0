-- One row per run and stage. A view, so that a publication includes the run that made it.
{{ config(materialized='view') }}

select * from {{ source('registry', 'runs') }}
