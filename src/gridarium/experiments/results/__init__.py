"""What a finished table comes to: counts and means, a chart of those, and arrays for Python."""
