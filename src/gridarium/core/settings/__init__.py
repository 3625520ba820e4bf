"""A world's settings: how they are declared, described to front ends, and filled in."""
