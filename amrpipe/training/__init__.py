"""Training: its stages, checkpoints and tracking."""
