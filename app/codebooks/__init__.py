"""A study's codes, and how they are edited."""
