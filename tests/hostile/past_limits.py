"""A command just past each limit, with the small file that it needs, and words of its refusal."""

import gzip
import io
import struct
import zipfile
import zlib
from pathlib import Path

import numpy as np
from PIL import Image

OVER_256_MB = 257 * 2**20


def _png_claiming(width, height):
    def chunk(kind, body):
        return (
            struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        )

    header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    parts = chunk(b"IHDR", header), chunk(b"IDAT", zlib.compress(bytes(99))), chunk(b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + b"".join(parts)


def write_files():
    Path("run.rle").write_text("1000000000000000000o!")
    Path("loop.mc").write_text("[M2]\n*$\n4 2 2 2 2\n")
    Path("deep.mc").write_text("[M2]\n12001 0 0 0 0\n")
    Path("long.txt").write_text("xp2_" + "7" * 100_001)
    reaction = "[[reactions]]\nbetween = ['solid', 'powder']\ngives = ['air', 'air']\n"
    Path("pairs.toml").write_text(reaction * 10_000)
    Path("many.toml").write_text("".join(f"species.s{n}.eats = 'grass'\n" for n in range(20_000)))
    Path("long.toml").write_text("#" * (2**20 + 1))
    Path("long.rule").write_text("@RULE long\n@TABLE\n" + ("#\n" * 2**21))
    entities = "".join(f"<!ENTITY e{k + 1} '{f'&e{k};' * 10}'>" for k in range(10))
    Path("laughs.xml").write_text(f"<!DOCTYPE set [<!ENTITY e0 'ha'>{entities}]><set>&e10;</set>")
    Path("bomb.gz").write_bytes(gzip.compress(bytes(2**24)) * 200)  # 3 GB
    Path("huge.png").write_bytes(_png_claiming(60_000, 60_000))
    Path("over.png").write_bytes(_png_claiming(8193, 8192))
    noise = np.random.default_rng(1).integers(0, 256, (200, 200), np.uint8)
    Image.fromarray(noise).save("noise.png")
    with zipfile.ZipFile("bomb.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("tiles.xml", bytes(OVER_256_MB))
    header = io.BytesIO()
    claim = {"descr": "|u1", "fortran_order": False, "shape": (10**12,)}
    np.lib.format.write_array_header_1_0(header, claim)
    with zipfile.ZipFile("liar.npz", "w") as archive:
        archive.writestr("header.npy", header.getvalue())


CASES = {
    "life --size 65537x65536": "the limit is 4,294,967,296",
    "sand --size 8193x8192": "the limit is 67,108,864",
    "rabbits --size 4097x4096": "the limit is 16,777,216",
    "wfc --size 2049x2048": "the limit is 4,194,304",
    "wfc noise.png": "20,000",
    "wfc weave --size 2048 -n 8": "the limit is 4 GB",
    "life run.rle": "needs macrocell",
    "life loop.mc": "only of those above it",
    "life deep.mc": "from 4 to 12,000",
    "life long.txt": "100,000 characters",
    "sand --materials pairs.toml": "100,000 pairs",
    "rabbits --species many.toml": "the limit is 6",
    "rabbits --species long.toml": "over 1 MB",
    "rabbits --terrain over.png": "the limit is 16,777,216",
    "life --rules long.rule": "2,097,152",
    "wfc laughs.xml": "not valid XML",
    "life bomb.gz": "more than 256 MB",
    "wfc bomb.zip": "more than 256 MB",
    "sand huge.png": "the limit",
    "wfc over.png": "the limit",
    "resume liar.npz": "damaged",
    "life --scale 82 -o a.png": "the limit is 16,384",
    "life --steps 20001 -o a.gif": "20,000 frames",
    "life --steps 10000001 -o a.csv": "10,000,000 rows",
    "life --steps 4^5000": "below 2^10000",
    "sweep life --vary size=1:11 --seeds 1e6": "the limit is 10,000,000",
}
