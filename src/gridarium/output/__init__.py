"""What a run produces over time: animations, tables and charts."""
