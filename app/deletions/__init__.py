"""The bin, and erasing for good."""
