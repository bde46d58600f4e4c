"""JAMR's rules, and fixed alignments for the baseline."""
