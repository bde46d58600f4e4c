"""Scores to a valid graph."""
