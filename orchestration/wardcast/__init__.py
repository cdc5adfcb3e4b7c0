"""Sites, file loading, learning stages, publishing and the command line."""
