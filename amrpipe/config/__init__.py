"""Typed settings, and the workflow configuration that chooses them."""
