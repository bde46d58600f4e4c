"""Raw text to tokens, and tokens to tagged words."""
