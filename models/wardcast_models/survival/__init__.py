"""The landmark competing-risks Cox supermodel: its solver, and the risk model built on it."""
