"""Coders' passes over narratives, and their tags."""
