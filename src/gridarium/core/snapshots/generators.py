"""A world's `rng` in a snapshot."""

from typing import Any

import numpy as np

from gridarium.core.errors import warn
from gridarium.core.snapshots.reading import Snapshot

_KEY = "rng"
_BIT_GENERATORS = ("PCG64", "PCG64DXSM", "MT19937", "Philox", "SFC64")


def state_of_generator(world: object) -> dict[str, Any]:
    """What a snapshot holds of a world's random numbers, which is nothing until it draws one."""
    if _KEY not in vars(world):
        return {}
    rng = vars(world)[_KEY]
    if isinstance(rng, np.random.Generator) and type(rng.bit_generator).__name__ in _BIT_GENERATORS:
        return {_KEY: rng.bit_generator.state}
    warn(
        f"a snapshot cannot hold {type(world).__name__}.rng, which is not one of NumPy's "
        "Generators, so on loading it is as _setup leaves it; use the rng that every world has"
    )
    return {}


def restore_generator(world: Any, snapshot: Snapshot) -> None:
    if not snapshot.has(_KEY):
        return
    state = snapshot.value(_KEY, dict)
    fault = snapshot.damaged("its random state is invalid")
    name = state.get("bit_generator")
    if name not in _BIT_GENERATORS:
        raise fault
    kind = getattr(np.random, name)
    # Any other is kept, since `_setup` may have handed it to a part of the world.
    if not isinstance(getattr(world.rng, "bit_generator", None), kind):
        world.rng = np.random.Generator(kind())
    try:
        world.rng.bit_generator.state = state
    except (LookupError, TypeError, ValueError, OverflowError):
        raise fault from None
    # NumPy would read beyond its buffer, from a place that it does not check.
    place = state["state"].get("pos", state.get("buffer_pos", 0))
    length = len(state["state"]["key"] if name == "MT19937" else state.get("buffer", ()))
    if not 0 <= place <= length:
        raise fault
