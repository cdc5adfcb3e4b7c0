-- A view, so that a publication includes the rows that it issues itself.
{{ config(materialized='view') }}

select * from {{ source('registry', 'issued_alerts') }}
