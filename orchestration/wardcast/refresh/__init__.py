"""Deciding how little of the warehouse a run has to build again."""
