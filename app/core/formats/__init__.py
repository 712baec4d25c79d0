"""Bytes to narratives and tables to bytes, one module a format."""
