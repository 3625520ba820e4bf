"""Skipped unless WFC_CORPUS is set: the samples are not ours to include."""

import pytest

import gridarium as ga
from tests.corpus import entries
from tests.reference.wfc import stray_windows, tileset_rules
from tests.wfc.staging import obeys, picture, pixels, solved

pytestmark = pytest.mark.slow


@pytest.mark.filterwarnings("ignore:repairs stalled")
@pytest.mark.parametrize(
    ("path", "settings"), list(entries()), ids=lambda one: getattr(one, "stem", "")
)
def test_each_entry_is_solved_at_its_size(path, settings):
    if (path.stem, settings["size"]) == ("Chess", 47):
        with pytest.raises(ga.Unsolvable):
            solved(path, **settings)
    elif path.suffix == ".xml":
        assert obeys(solved(path, **settings), *tileset_rules(path))
    else:
        how = (settings[name] for name in ("n", "symmetry", "periodic_input", "periodic"))
        assert stray_windows(picture(solved(path, **settings)), pixels(path), *how) == []
