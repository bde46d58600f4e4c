"""The model folder, the `Parser` and the `Aligner`, and what they read and write."""
