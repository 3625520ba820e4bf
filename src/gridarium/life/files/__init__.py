"""The formats in which people keep patterns. `formats.py` picks the reader for a file."""
