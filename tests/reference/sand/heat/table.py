"""The engine's numbers for what each material does with heat, as plain objects by name.

The engine's `thermal.py` explains each of them.
"""

from types import SimpleNamespace

from gridarium.sand.sandbox.thermal import COOLING, WARMING, tabulate_heat


def thermal_table(materials, settings):
    tables = tabulate_heat(materials, settings, sensitive=())
    names = list(materials.kinds)
    table = {}
    for number, name in enumerate(names):
        thermal = as_object(tables.traits[number])
        thermal.cold_end = as_end(tables.ends[number, COOLING], names)
        thermal.warm_end = as_end(tables.ends[number, WARMING], names)
        table[name] = thermal
    return table


def as_object(record):
    return SimpleNamespace(**dict(zip(record.dtype.names, record.item(), strict=True)))


def as_end(record, names):
    end = as_object(record)
    end.into = names[end.into]
    end.leaves = names[end.leaves]
    return end
