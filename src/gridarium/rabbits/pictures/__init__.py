"""The field's picture. `render.py` chooses between a board of tiles and a landscape."""
