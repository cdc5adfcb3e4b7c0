sources:
  - name: loader
    schema: raw
    description: What the loader found at the start of this run.
    tables:
      - name: input_tables
        description: One row per table that files can fill.
        columns:
          - {name: source_table, description: "A contract table's name, or SOURCE.TABLE."}
          - {name: is_given, description: "Whether it has a file, even one without rows, or a mapping."}
          - {name: row_count, description: Rows read from its files. Null for a mapped table.}
          - {name: missing_columns, description: The optional columns that none of its files has.}
      - name: source_rows
        description: >
          One row per file that a mapping reads and reason why its rows could not be read. The
          reason is null for those that could. Rows that a filter dropped are counted by `item`.
