"""Scripts that rebuild the shipped starter models."""
