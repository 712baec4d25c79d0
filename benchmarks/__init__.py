"""Timings. None of this runs in the tests."""
