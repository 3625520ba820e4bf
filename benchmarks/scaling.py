"""Ten times the cells: how much more time and memory each world, reader and export takes."""

import tracemalloc
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np
from PIL import Image

import gridarium as ga
from benchmarks.measure import Row, medians, seconds

Job = Callable[[int], Callable[[], object]]
"""From a side in cells, the work to be measured."""


def soup(side: int, edges: str = "wrap") -> ga.World:
    return ga.Life(size=side, density=0.3, edges=edges, seed=1, threads=1)


def shower(side: int) -> ga.World:
    return ga.Sand("shower", size=side, seed=1, threads=1)


def meadow(side: int) -> ga.World:
    return ga.Rabbits(size=side, pairs=side**2 // 4, foxes=True, seed=1)


def coast(side: int) -> ga.World:
    world = ga.Wfc("coast", size=side, seed=1)
    world.solve()
    return world


def running(make: Callable[[int], ga.World], steps: int) -> Job:
    return lambda side: lambda: make(side).step(steps)


def writing(make: Callable[[int], ga.World], kind: str) -> Job:
    return lambda side: partial(make(side).save, f"out{kind}", scale=1)


def reading(make: Callable[[int], ga.World], kind: str, read: Callable[[str], object]) -> Job:
    def job(side: int) -> Callable[[], object]:
        make(side).save(f"in{side}{kind}", scale=1)
        return lambda: read(f"in{side}{kind}")

    return job


def learning(side: int) -> Callable[[], object]:
    blobs = np.random.default_rng(1).integers(0, 2, (side // 4, side // 4), np.uint8) * 255
    sample = np.array(Image.fromarray(blobs.repeat(4, 0).repeat(4, 1)).convert("RGB"))

    def learn() -> object:
        sample[0, 0] += 1  # so that no model is remembered
        return ga.Wfc(sample, size=8)

    return learn


def tileset(side: int) -> Callable[[], object]:
    """As many tiles as there would be cells."""
    total, folder = side**2, Path(f"tiles{side}")
    folder.mkdir()
    for tile in range(total):
        Image.new("RGB", (4, 4), (tile % 256, tile // 256, 0)).save(folder / f"{tile}.png")
    tiles = "".join(f'<tile name="{tile}"/>' for tile in range(total))
    pairs = "".join(f'<neighbor left="{tile}" right="{tile}"/>' for tile in range(total))
    text = f"<set><tiles>{tiles}</tiles><neighbors>{pairs}</neighbors></set>"
    return afresh(Path(f"{folder}.xml"), text.encode())


def tiled_map(kind: str, side: int) -> Callable[[], object]:
    path = Path(f"map{side}{kind}")
    coast(side).save(path)
    return afresh(path, path.read_bytes())


def afresh(path: Path, content: bytes) -> Callable[[], object]:
    """With a blank end that changes, so that no model is remembered."""
    numbers = count()

    def read() -> object:
        path.write_bytes(content + (b"\n" * next(numbers)))
        return ga.Wfc(path, size=4)

    return read


def mcell(side: int) -> Callable[[], object]:
    rows = np.random.default_rng(1).choice(list(".A"), (side, side))
    lines = "".join(f"#L {''.join(row)}$\n" for row in rows)
    Path(f"in{side}.mcl").write_text(f"#MCell 4.20\n#GAME Life\n#RULE 23/3\n{lines}")
    return partial(ga.Life, f"in{side}.mcl")


def zipped_pattern(side: int) -> Callable[[], object]:
    soup(side, "open").save("soup.rle")
    with zipfile.ZipFile(f"in{side}.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write("soup.rle")
    return partial(ga.Life, f"in{side}.zip")


def rule_table(side: int) -> Callable[[], object]:
    """As many rows as there would be cells, with a new name each time, so none is remembered."""
    rows = np.random.default_rng(1).integers(1, 20, (side**2, 6))
    table = "n_states:20\nneighborhood:vonNeumann\nsymmetries:none\n"
    table += "\n".join(",".join(map(str, row)) for row in rows)
    numbers = count()

    def read() -> object:
        name = f"Table{side}x{next(numbers)}"
        Path(f"{name}.rule").write_text(f"@RULE {name}\n@TABLE\n{table}\n# {name}\n")
        return ga.Life(size=8, rules=f"{name}.rule")

    return read


def terrain(side: int) -> Callable[[], object]:
    is_water = np.random.default_rng(1).random((side, side, 1)) < 0.1
    pixels = np.where(is_water, (0, 0, 255), (0, 255, 0)).astype(np.uint8)
    Image.fromarray(pixels).save(f"land{side}.png")
    return partial(ga.Rabbits, terrain=f"land{side}.png")


def groups() -> dict[str, dict[str, tuple[Job, int]]]:
    plane, patterns = (
        partial(soup, edges="open"),
        (".rle", ".mc", ".cells", ".lif", ".life", ".npy"),
    )
    worlds = {
        "Life": (soup, 600),
        "Sand": (shower, 300),
        "Rabbits": (meadow, 200),
        "Wfc": (coast, 50),
    }
    return {
        "Worlds": {
            "Life": (running(soup, 200), 1000),
            "Life's plane": (running(plane, 200), 600),
            "Sand": (running(shower, 50), 300),
            "Rabbits": (running(meadow, 30), 100),
            "Wfc": (lambda side: partial(coast, side), 50),
        },
        "Readers": {
            **{f"Life's {kind}": (reading(plane, kind, ga.Life), 600) for kind in patterns},
            **{
                f"{name}'s .npz": (reading(make, ".npz", ga.load), side)
                for name, (make, side) in worlds.items()
            },
            "Sand's .png": (reading(shower, ".png", ga.Sand), 300),
            "Wfc's picture": (learning, 100),
            "Wfc's tileset": (tileset, 15),
            **{f"Wfc's {kind}": (partial(tiled_map, kind), 100) for kind in (".tmx", ".tmj")},
            "Life's .mcl": (mcell, 600),
            "Life's .zip": (zipped_pattern, 600),
            "Life's .rule": (rule_table, 30),
            "Rabbits' terrain": (terrain, 400),
            "Wfc's .txt": (
                reading(coast, ".txt", lambda path: ga.Wfc("coast", fixed=path, size=None)),
                50,
            ),
        },
        "Exports": {
            **{f"Life's {kind}": (writing(plane, kind), 600) for kind in patterns},
            **{
                f"{name}'s {kind}": (writing(make, kind), side)
                for name, (make, side) in worlds.items()
                for kind in (".png", ".npz")
            },
            "Rabbits' animals": (lambda side: partial(meadow(side).save, "out.csv"), 100),
            "a table": (lambda side: lambda: ga.record(soup(8), side**2), 40),
            **{f"Wfc's {kind}": (writing(coast, kind), 50) for kind in (".tmx", ".txt")},
            **{
                kind: (
                    lambda side, kind=kind: lambda: ga.animate(soup(side), f"a{kind}", 10, scale=1),
                    300,
                )
                for kind in (".gif", ".mp4", ".webm")
            },
        },
    }


def peak_bytes(work: Callable[[], object]) -> int:
    tracemalloc.start()
    work()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def rows() -> Iterator[Row]:
    for group, jobs in groups().items():
        times, memories = {}, {}
        for name, (job, side) in jobs.items():
            small, large = job(side), job(round(side * 10**0.5))
            small()
            quick, slow = medians(partial(seconds, small), partial(seconds, large), rounds=5)
            times[name], memories[name] = slow / quick, peak_bytes(large) / peak_bytes(small)
        for what, ratios in (("time", times), ("memory", memories)):
            worst, median = max(ratios, key=ratios.get), np.median(list(ratios.values()))
            result = f"{median:.1f}x; at worst {ratios[worst]:.1f}x, for {worst}"
            yield f"{group}, {len(jobs)} kinds: {what}", result, "10x"
