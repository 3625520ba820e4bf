"""The bitcode that a wheel carries, in the folder `bitcode/`. A checkout has none."""

from functools import cache
from pathlib import Path

from llvmlite import binding as llvm

from gridarium.core.native.stored.cache import digest_of_files
from gridarium.core.native.stored.sealed import file_name, read_sealed, write_sealed

_PACKAGE = Path(__file__).parents[3]
_FOLDER = Path(__file__).with_name("bitcode")
_OUR_LLVM = llvm.llvm_version_info[0]


def shipped_bitcode(name: str, signature: str) -> bytes | None:
    """A kernel's bitcode for a signature, or None if the wheel has none that can be used."""
    for folder in _FOLDER.glob("llvm-*"):
        # LLVM reads the bitcode of its earlier versions, but not that of later ones.
        if int(folder.name.removeprefix("llvm-")) <= _OUR_LLVM:
            return read_sealed(_file(folder, name, signature), _key(name, signature))
    return None


def ship(destination: Path, name: str, signature: str, bitcode: bytes) -> None:
    """Write a kernel's bitcode into a folder that the wheel's build packs as `bitcode/`."""
    folder = destination / f"llvm-{_OUR_LLVM}"
    folder.mkdir(parents=True, exist_ok=True)
    write_sealed(_file(folder, name, signature), _key(name, signature), bitcode)


def _file(folder: Path, name: str, signature: str) -> Path:
    return folder / f"{file_name(name, signature)}.bc"


def _key(name: str, signature: str) -> str:
    return f"{name} {signature} {_sources_digest()}"


@cache
def _sources_digest() -> str:
    """A hash of the whole package. If someone edits an installed copy, its bitcode is stale."""
    return digest_of_files(list(_PACKAGE.rglob("*.py")))
