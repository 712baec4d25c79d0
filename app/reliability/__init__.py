"""Codings compared: agreement, practice and consensus."""
