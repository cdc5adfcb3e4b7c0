{# Stops the run on a dictionary row that could never match: it would change labels in silence. #}
{% macro check_drug_dictionaries() %}
    {%- set ingredients = 'select lower(ingredient) from ' ~ source('dictionaries', 'drugs') -%}
    {%- set routes = 'select route from ' ~ ref('int_drug_routes') ~ ' where route_kind is not null' -%}
    {%- set kinds = "'parenteral', 'enteral', 'local'" -%}
    {%- set is_ingredient = ('lower(value) in (' ~ ingredients ~ ')', 'an ingredient in drugs.csv') -%}
    {%- set is_kind = ('value in (' ~ kinds ~ ')', 'one of ' ~ kinds) -%}
    {%- set rules = [
        ('drug_names', 'ingredient', is_ingredient),
        ('drug_combinations', 'first_part', is_ingredient),
        ('drug_combinations', 'second_part', is_ingredient),
        ('drug_combinations', 'ingredient', is_ingredient),
        ('prophylaxis', 'ingredient', is_ingredient),
        ('prophylaxis', 'route',
            ("lower(value) = 'any' or value in (" ~ routes ~ ')', "'any' or a route in routes.csv")),
        ('drugs', 'usual_route', is_kind),
        ('routes', 'kind', is_kind),
        ('routes', 'in_drug_names',
            ("value in ('always', 'without_route')", "'always', 'without_route' or nothing")),
        ('order_words', 'kind',
            ("value in ('assay', 'dose', 'neither')", "'assay', 'dose' or 'neither'")),
    ] -%}
    {%- set mistakes = [] -%}
    {%- for table, column, (condition, cure) in rules -%}
        {%- set values = 'select ' ~ column ~ ' as value from ' ~ source('dictionaries', table) -%}
        {%- if execute and flags.WHICH in ('run', 'build', 'retry') and not flags.EMPTY -%}
            {%- for row in run_query('select distinct value from (' ~ values ~ ') where not (' ~ condition ~ ')') -%}
                {%- do mistakes.append(
                    'dictionaries/' ~ table ~ '.csv has "' ~ row[0] ~ '" under ' ~ column ~ ': write ' ~ cure ~ '.'
                ) -%}
            {%- endfor -%}
        {%- endif -%}
    {%- endfor -%}
    {%- if mistakes -%}
        {{ exceptions.raise_compiler_error(mistakes | join('\n')) }}
    {%- endif -%}
{% endmacro %}
