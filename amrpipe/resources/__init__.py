"""Checked downloads, ISI's lists, and English morphology."""
