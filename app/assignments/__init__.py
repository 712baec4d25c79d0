"""Who codes what: random draws, assignment and progress."""
