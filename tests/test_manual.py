import re
import runpy
import shlex
from pathlib import Path

import pytest

import gridarium as ga
from gridarium import catalog
from gridarium.cli.main import exit_code
from gridarium.core.settings.specs import specs
from tests.helpers import ROOT

pytestmark = pytest.mark.slow

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(console|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=lambda page: page.name
)
def test_the_examples_run_and_print_what_they_say(page, capsys):
    for language, code in BLOCK.findall(page.read_text()):
        if language == "console":
            for line in code.splitlines():
                assert exit_code(shlex.split(line)[1:]) == 0, line
            continue
        capsys.readouterr()
        Path("example.py").write_text(code)
        runpy.run_path("example.py", run_name="__main__")
        assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*  # (.*)", code)


@pytest.mark.parametrize("name", catalog.WORLDS)
def test_each_worlds_page_names_its_settings_and_presets(name):
    kind, text = catalog.world_class(name), (ROOT / "docs" / f"{name}.md").read_text()
    assert [
        word for word in (*specs(kind.settings_model), *kind.presets) if f"`{word}`" not in text
    ] == []


def test_the_api_reference_has_every_public_name():
    listed = re.findall(r"^\.\. auto\w+:: (\w+)", (ROOT / "docs/api.md").read_text(), re.MULTILINE)
    assert sorted(listed) == sorted(ga.__all__)
