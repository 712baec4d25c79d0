"""Participants, cues and what was said."""
