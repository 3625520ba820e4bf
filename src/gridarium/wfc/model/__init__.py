"""What a sample is turned into for the solver, and how. Nothing here reads a file."""
