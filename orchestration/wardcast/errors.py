"""The error that a user can put right."""


class WardcastError(Exception):
    """Names a cause and its cure. It is shown without a traceback, and holds no patient data."""
