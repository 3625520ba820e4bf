"""The choice between the two ways to draw a field."""

from gridarium.core.geometry.view import View
from gridarium.core.pictures.drawing import Picture
from gridarium.rabbits.engine.ecosystem import Ecosystem
from gridarium.rabbits.pictures.board import draw_board
from gridarium.rabbits.pictures.landscape import draw_landscape

_MOST_CELLS_OF_A_BOARD = 1024


def render(ecosystem: Ecosystem, view: View, step: int) -> Picture:
    if ecosystem.grass.size <= _MOST_CELLS_OF_A_BOARD:
        return draw_board(ecosystem, view)
    return draw_landscape(ecosystem, view, step)
