-- One row: the site's settings, for the Python stages to read.
select {{ literal(tojson(all_settings(), sort_keys=true)) }} as settings_json
