"""What a first run installs and starts: PostgreSQL and language pipelines."""
