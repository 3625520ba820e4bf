"""What a run starts from: the worlds on offer, and their presets, settings and files."""
