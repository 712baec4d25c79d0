"""Finding words, tags and notes."""
