"""What the commands do. `app.cli` declares them, and imports these only when they run."""
