"""The starter models and their intervals."""
