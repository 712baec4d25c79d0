"""The record of backups, which outlive an erasure."""
