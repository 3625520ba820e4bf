"""Making the bitcode that a wheel carries."""

import gc
import platform
from collections.abc import Callable
from pathlib import Path

import numba

from gridarium.core.native.kernel import every_kernel
from gridarium.core.native.stored.shipped import ship
from gridarium.core.native.stored.signature import name_of

# Bitcode runs on any processor, but its loops are laid out for one. We name that one, so that a
# wheel does not depend on where it was built. This is any x86 with AVX2, from about 2015 on.
_USUAL_X86 = "x86-64-v3"


def ship_kernels_used_by(job: Callable[[], None], destination: Path) -> None:
    """Do a job, and write the bitcode of each kernel that it calls, for each signature it meets.

    Annotations do not say how many axes an array has, so signatures can only be found by running.
    Nothing may have been compiled yet in this process.
    """
    is_x86 = platform.machine().lower() in ("x86_64", "amd64")
    numba.config.CPU_NAME = _USUAL_X86 if is_x86 else "generic"
    numba.config.CPU_FEATURES = ""
    numba.config.DISABLE_INTEL_SVML = True  # That library may be here, and not on the user's.
    gc.set_threshold(200_000)  # Numba compiles a tenth sooner if garbage is seldom looked for.
    job()
    for kernel in every_kernel:
        for signature in kernel.entries:
            ship(destination, kernel.name, name_of(signature), kernel.bitcode(signature))
