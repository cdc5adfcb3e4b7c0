"""What dbt's Python models run: each reads tables, calls the models and returns a table."""
