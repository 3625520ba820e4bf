"""The formats in which people keep patterns."""
