models:
  - name: data_quality
    description: >
      One row per input table and finding. Leaving out the notes, a table's counts add up to the
      number of rows that it was given.
    data_tests:
      - unique_key: {arguments: {columns: [source_table, finding]}}
    columns:
      - name: source_table
        description: A table of the input contract, or SOURCE.TABLE for a file that a mapping reads.
      - {name: finding, description: "`used`, the reason why rows are not, or a note."}
      - {name: row_count, description: The number of input rows that it applies to.}
      - name: status
        description: >
          `used`; `set aside` for unused rows that a sound feed also has; `bad` for those that
          count towards max_bad_row_share; `note` for a remark on a table or on rows that are used.
      - name: unmapped_name
        description: >
          The concept, unit, drug, route, test or device that wardcast does not know or is unsure of.
          Names that fewer than min_group_patients share are counted together, without one.
      - {name: cure, description: What to do about bad rows.}
