"""The way up from older snapshots. Nothing here may follow today's data."""
