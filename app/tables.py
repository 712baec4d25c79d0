"""Every table, for the processes that need the whole schema but not the routes."""

from importlib import import_module

from app.db import Base

for _package in (
    "accounts", "studies", "codebooks", "interviews", "uploads", "scoring", "coding",
    "assignments", "deletions", "backups",
):  # fmt: skip
    import_module(f"app.{_package}.models")

metadata = Base.metadata
