"""A site whose tables Spark builds and holds. Nothing here is imported for a DuckDB site."""
