"""What an operator does to a site between runs."""
