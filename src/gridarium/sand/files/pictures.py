"""Reading a scene from a picture, in whichever way suits that picture."""

from gridarium.core import limits
from gridarium.core.errors import quote, warn
from gridarium.core.files.images import read_image
from gridarium.core.files.png_notes import note_in
from gridarium.core.limits import Allowance
from gridarium.sand.engine import Ids
from gridarium.sand.files.colors import Colors
from gridarium.sand.files.flat import cells_of_flat
from gridarium.sand.files.legend import legend_of, with_ids_of
from gridarium.sand.files.noted import apply_edits, scene_in
from gridarium.sand.files.shaded import cells_of_shaded, is_shaded
from gridarium.sand.materials.reading import read_materials
from gridarium.sand.materials.table import Materials


def cells_of_picture(
    content: bytes,
    name: str,
    materials: Materials,
    size: tuple[int, int] | None,
    allowance: Allowance,
) -> Ids:
    """A picture's cells. `size` is the one that the user asked for, if any."""
    note = note_in(content)
    saved = scene_in(note.content, name, allowance) if note else None
    if note and saved and note.is_current:
        return with_ids_of(materials, saved.cells, saved.legend, name)

    pixels = read_image(content, name, allowance.of(limits.SAND_CELLS))
    if saved and pixels.shape[:2] == (saved.view.height, saved.view.width):
        cells = with_ids_of(materials, saved.cells, saved.legend, name)
        apply_edits(cells, saved, pixels, name, materials)
        return cells
    if note and not saved:
        warn(f"the scene that was saved in {quote(name)} is damaged, so only its pixels are read")
    elif saved and saved.view.scale != 1:
        warn(f"{quote(name)} has changed size since it was saved, so only its pixels are read")

    colors = Colors.of(pixels)
    # The classic rule has too few materials to know a picture of the sandbox by its own.
    for palette in (materials, read_materials(None)):
        if is_shaded(colors, palette):
            cells = cells_of_shaded(colors, name, palette)
            return with_ids_of(materials, cells, legend_of(cells, palette), name)
    return cells_of_flat(colors, name, materials, size)
