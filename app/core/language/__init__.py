"""Words, segments and the encoder."""
