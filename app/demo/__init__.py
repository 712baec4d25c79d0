"""Two small fictional studies."""
