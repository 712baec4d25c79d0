"""A study's tables as files."""
