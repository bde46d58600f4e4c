"""What the training split says about words: copies, vocabularies, senses and wiki links."""
