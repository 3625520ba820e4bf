"""Files of code that are either exactly what was asked for, or are not used at all.

A file is asked for by a *key*: text that names all that its code depends on. It begins with a
*seal*, which is a hash of that key and the code together. So a file that is damaged, cut short or
made for something else has the wrong seal, and counts as missing.
"""

import hashlib
from pathlib import Path

_SEAL_BYTES = 32


def file_name(name: str, key: str) -> str:
    return f"{name}-{hashlib.sha256(key.encode()).hexdigest()[:16]}"


def read_sealed(file: Path, key: str) -> bytes | None:
    """The code in a file, or None unless it is there, whole, and was written under this key."""
    try:
        content = file.read_bytes()
    except OSError:
        return None
    seal, code = content[:_SEAL_BYTES], content[_SEAL_BYTES:]
    return code if seal == _seal(key, code) else None


def write_sealed(file: Path, key: str, code: bytes) -> None:
    """Write a file in one piece, so that other processes may be reading or writing it too."""
    from gridarium.core.files.writing import atomic_write

    with atomic_write(file) as stream:
        stream.write(_seal(key, code) + code)


def _seal(key: str, code: bytes) -> bytes:
    return hashlib.sha256(key.encode() + b"\0" + code).digest()
