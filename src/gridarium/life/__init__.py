"""Conway's Game of Life, and every other birth/survival rule."""
