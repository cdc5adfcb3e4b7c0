"""The error that a user can put right."""


class WardcastError(Exception):
    """Names a cause and its cure. It is shown without a traceback, and holds no patient data."""


def hide_tracebacks() -> None:
    """For dbt's process: it prints a Python model's traceback, with no way to catch the error."""
    WardcastError.__traceback__ = property(lambda _: None, lambda _, __: None)  # type: ignore[assignment]
    WardcastError.__suppress_context__ = True
