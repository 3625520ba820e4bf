"""Where cells are: rectangles, brush strokes, and the cells under a picture's pixels."""
