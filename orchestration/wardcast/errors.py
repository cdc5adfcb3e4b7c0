"""The error that a user can put right."""


class WardcastError(Exception):
    """Names a cause and its cure. It is shown without a traceback, and holds no patient data."""

    # dbt prints whatever traceback a Python model's error has, and offers no way to catch it first.
    __traceback__ = property(lambda _: None, lambda _, __: None)
    __suppress_context__ = True
