"""Single animals: the table of them all, and what is in one cell."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridarium.core.files.writing import csv_writer
from gridarium.rabbits.census import youth_of_one
from gridarium.rabbits.engine.animal import (
    AGE,
    FEMALE,
    FEMALE_SHIFT,
    HEALTH,
    HEALTH_SHIFT,
    NONE,
    ROW_SHIFT,
)
from gridarium.rabbits.engine.ecosystem import Ecosystem
from gridarium.rabbits.engine.herd import Herd
from gridarium.rabbits.species.table import TRAITS

Columns = dict[str, NDArray[Any]]

NO_PARENT = -1
_SEXES = np.array(["male", "female"])
_DECIMALS = 5
_ROWS_AT_A_TIME = 2**16


class Identities(NamedTuple):
    """What the pedigree says of some animals, with an item for each."""

    ids: NDArray[np.int64]
    parents: NDArray[np.int64]
    """For [animal, sex], the id of its father or its mother, or `NO_PARENT`."""
    genes: NDArray[np.float32]
    """For [animal, column], an inherited trait."""


def identities_of(herd: Herd, animals: NDArray[np.int64]) -> Identities:
    pedigree = herd.species.pedigree
    rows = animals >> ROW_SHIFT
    sexes = (animals & FEMALE) >> FEMALE_SHIFT
    first_ids = pedigree.first_ids[rows]
    gaps = pedigree.parents[rows]
    parents = np.where(gaps == 0, NO_PARENT, first_ids[:, None] - gaps)
    return Identities(first_ids + sexes, parents, pedigree.genes[rows, sexes])


def table_of_animals(ecosystem: Ecosystem) -> Columns:
    """A row for each living animal, in the order of their ids."""
    parts = []
    for herd in ecosystem.herds:
        slots = ecosystem.animals(herd)
        ys, xs, _ = places = np.nonzero(slots)
        parts.append(columns_of(herd, slots[places], xs, ys))
    order = np.argsort(np.concatenate([part["id"] for part in parts]))
    return {name: np.concatenate([part[name] for part in parts])[order] for name in parts[0]}


def columns_of(
    herd: Herd, animals: NDArray[np.int64], xs: NDArray[Any], ys: NDArray[Any]
) -> Columns:
    """The rows of the table for some animals of one herd."""
    ids, parents, genes = identities_of(herd, animals)
    columns = {
        "id": ids,
        "species": np.full(ids.size, herd.name),
        "x": xs,
        "y": ys,
        "age": animals & AGE,
        "sex": _SEXES[(animals & FEMALE) >> FEMALE_SHIFT],
        "health": (animals & HEALTH) >> HEALTH_SHIFT,
        "mother": parents[:, 1],
        "father": parents[:, 0],
    }
    for trait in TRAITS:
        columns[trait] = np.full(ids.size, float(getattr(herd.kind, trait)))
    for column, trait in enumerate(herd.traits):
        columns[trait] = genes[:, column].astype(np.float64).round(_DECIMALS)
    return columns


def write_animals(columns: Columns, path: Path) -> None:
    with csv_writer(path) as writer:
        writer.writerow(columns)
        for start in range(0, columns["id"].size, _ROWS_AT_A_TIME):
            some = (column[start : start + _ROWS_AT_A_TIME].tolist() for column in columns.values())
            writer.writerows(zip(*some, strict=True))


def animals_in_cell(ecosystem: Ecosystem, herd: Herd, x: int, y: int) -> list[dict[str, Any]]:
    """The sex, stage of life, age, health and inherited traits of each."""
    slots = ecosystem.animals(herd)[y, x]
    animals = slots[slots != NONE]
    all_genes = identities_of(herd, animals).genes.tolist()
    return [
        {
            "sex": "female" if animal & FEMALE else "male",
            "stage": _stage_of(herd, animal),
            "age": animal & AGE,
            "health": (animal & HEALTH) >> HEALTH_SHIFT,
            **{trait: round(gene, 2) for trait, gene in zip(herd.traits, genes, strict=True)},
        }
        for animal, genes in zip(animals.tolist(), all_genes, strict=True)
    ]


def _stage_of(herd: Herd, animal: int) -> str:
    age = animal & AGE
    if age <= youth_of_one(herd.species, animal):
        return "young"
    return "fertile" if age <= herd.species.last_fertile_age else "old"
