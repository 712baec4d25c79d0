"""Recount beside Taguette and Potato, doing the same work in one run."""
