"""Point-in-time access to wardcast's features."""
