"""Tile maps as text: a row a line, names separated by commas, and ? for an open cell."""

import csv
import io
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gridarium.core import limits
from gridarium.core.errors import FileError, quote, suggest
from gridarium.core.files.writing import csv_writer
from gridarium.wfc.model.model import OPEN, Tiles


def write_text(cells: NDArray[np.int32], tiles: Tiles, path: Path) -> None:
    names = np.array([*tiles.names, "?"], object)
    with csv_writer(path) as writer:
        writer.writerows(names[row] for row in cells)


def read_text(content: bytes, file: str, tiles: Tiles) -> NDArray[np.int32]:
    numbers = {_spaced(name): number for number, name in enumerate(tiles.names)} | {"?": OPEN}
    rows: list[list[int]] = []
    try:
        lines = csv.reader(
            io.StringIO(content.decode("utf-8-sig"), newline=""), skipinitialspace=True
        )
        for fields in lines:
            names = [_spaced(field) for field in fields]
            if not any(names):
                continue
            where = f"{quote(file)}, line {lines.line_num}"
            # A comma may end the line.
            rows.append(
                [_number(name, numbers, where) for name in (names if names[-1] else names[:-1])]
            )
            if len(rows[-1]) != len(rows[0]):
                raise FileError(
                    f"{where}: it has {len(rows[-1])} cells, and the first row {len(rows[0])}"
                )
            limits.check_grid(quote(file), len(rows[0]), len(rows), limits.WFC_CELLS)
    except UnicodeDecodeError:
        raise FileError(f"{quote(file)} is neither a picture nor UTF-8 text") from None
    except csv.Error as error:
        raise FileError(f"{quote(file)} is not a tile map: {error}") from None
    if not rows:
        raise FileError(f"{quote(file)} is empty")
    return np.array(rows, np.int32)


def _spaced(name: str) -> str:
    return " ".join(name.split())


def _number(name: str, numbers: dict[str, int], where: str) -> int:
    for spelling in (name, f"{name} 0", name.removesuffix(" 0")):
        if spelling in numbers:
            return numbers[spelling]
    raise FileError(
        f"{where}: there is no tile {quote(name)}; {suggest(name, list(numbers)[:200])} "
        "(commas separate cells, and ? leaves one open)"
    )
