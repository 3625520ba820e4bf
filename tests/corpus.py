"""The entries of samples.xml in a checkout of mxgmn/WaveFunctionCollapse, named by WFC_CORPUS."""

import os
from pathlib import Path
from xml.etree import ElementTree

CORPUS = Path(os.environ["WFC_CORPUS"]).resolve() if os.environ.get("WFC_CORPUS") else None


def entries():
    """For each, the sample's path and its settings."""
    for entry in ElementTree.parse(CORPUS / "samples.xml").getroot() if CORPUS else ():
        settings = {
            "periodic": entry.get("periodic") == "True",
            "order": {"MRV": "fewest", "Scanline": "scanline"}.get(
                entry.get("heuristic"), "entropy"
            ),
        }
        if entry.tag == "overlapping":
            path = CORPUS / "samples" / f"{entry.get('name')}.png"
            settings |= {
                "size": int(entry.get("size", 48)),
                "n": int(entry.get("N", 3)),
                "symmetry": int(entry.get("symmetry", 8)),
                "periodic_input": entry.get("periodicInput") != "False",
                "ground": entry.get("ground") == "True",
            }
        else:
            path = CORPUS / "tilesets" / f"{entry.get('name')}.xml"
            settings |= {"size": int(entry.get("size", 24)), "subset": entry.get("subset")}
        yield path, settings
