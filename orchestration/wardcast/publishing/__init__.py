"""Handing a finished run to analysts, all at once or not at all."""
