"""Plain functions and estimators. Nothing here knows of the web or the database."""
