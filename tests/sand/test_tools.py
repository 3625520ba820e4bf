"""Sand's palette."""

from pathlib import Path

import gridarium as ga

MINE = """
materials.slime = { color = "#55cc66", phase = "liquid", density = 1400 }
materials.spring = { color = "#123456", phase = "solid", copies = 0.5 }
materials.hole = { color = "#654321", phase = "solid", about = "Deep." }
materials.oil = { density = 1100 }
reactions = [{ between = [["powder", "liquid", "gas"], "hole"], gives = ["air", "itself"] }]
"""


def test_every_tool_says_what_it_does_and_only_materials_have_groups():
    groups = {}
    for name, tool in ga.Sand("empty").tools.items():
        assert tool.about.endswith(".")
        groups.setdefault(tool.group, []).append(name)
    assert list(groups) == ["Powders", "Liquids", "Solids", "Gases", "Devices", ""]
    assert groups["Devices"][:4] == ["source", "drain", "heater", "cooler"]
    assert groups[""] == ["erase", "warm", "cool", "thermometer", "spark"]


def test_a_users_materials_fall_into_place():
    Path("mine.toml").write_text(MINE)
    tools = ga.Sand("empty", materials="mine.toml").tools
    assert (tools["slime"].group, tools["slime"].about) == (
        "Liquids",
        "A liquid, heavier than water.",
    )
    assert tools["spring"].group == tools["hole"].group == "Devices"
    assert tools["hole"].about == "Deep."
    assert tools["oil"].about == "A liquid, heavier than water."


def test_the_classic_tools_describe_the_classic_rule():
    assert ga.Sand(classic=True).tools["water"].about == "Stays put, and blocks the sand."
