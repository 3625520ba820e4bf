"""The formats in which people keep tilesets, maps and rules."""
