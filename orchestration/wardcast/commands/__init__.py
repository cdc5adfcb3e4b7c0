"""The subcommands of `wardcast`. Each imports what it needs, so that `--help` is quick."""
