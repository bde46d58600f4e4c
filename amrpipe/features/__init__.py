"""Frozen vectors, and sentences and graphs as batches of tensors."""
