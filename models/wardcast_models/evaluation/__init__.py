"""Judging risk scores against what happened. A metric that is undefined is NaN."""
