"""Zips as people really make them open as the same files would on the disk."""

import unicodedata
import zipfile
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gridarium as ga
from gridarium.core.files.images import png_bytes
from tests.wfc.staging import SAMPLES, picture, solved

SHEET = np.array([[[200, 0, 0, 255], [0, 0, 200, 255]]], np.uint8)
MAP = """<map width="2" height="1" tilewidth="1" tileheight="1">
  <tileset firstgid="1" source="{tileset}"/>
  <layer><data encoding="csv">1,2</data></layer>
</map>"""
TILESET = '<tileset tilewidth="1" tileheight="1"><image source="{sheet}"/></tileset>'
STRAY_FILES = {
    "objecttypes.xml": '<?xml version="1.0"?><objecttypes><objecttype name="a"/></objecttypes>',
    "game.tiled-project": "{}",
    "game.tiled-session": "{}",
    "chest.tx": "<template><object/></template>",
    "door.xml": '<template><tileset firstgid="1"/></template>',
    "notes.xml": "<!-- not a <set> of <tiles> --><notes/>",
    "preferences.xml": '<map><string name="theme">dark</string></map>',
    "empty.xml": "",
    ".idea/workspace.xml": "<project/>",
    "folder.tmx/": "",
    "level.tmx~": "an editor's backup",
    ".DS_Store": "\0",
}


def map_files(name="level.tmx", tileset="art/set.tsx", sheet="sheet.png"):
    """A map whose tileset and picture are in another folder. Its only output is `SHEET`."""
    return {
        name: MAP.format(tileset=tileset),
        tileset: TILESET.format(sheet=sheet),
        f"art/{sheet}": png_bytes(SHEET),
    }


def zipped(files, respell=str, encoding=None):
    """Write a zip. With an `encoding`, its names are in that, and lack the flag for UTF-8."""
    raw_names = {}
    with zipfile.ZipFile("sample.zip", "w") as archive:
        for number, (name, content) in enumerate(files.items()):
            member = zipfile.ZipInfo()
            member.filename = respell(name)  # The constructor would mend backslashes on Windows.
            if encoding:
                # Python flags any name that is not ASCII, so a stand-in is swapped for it later.
                raw_name = member.filename.encode(encoding)
                member.filename = str(number).rjust(len(raw_name), "~")
                raw_names[member.filename.encode()] = raw_name
            archive.writestr(member, content)

    content = Path("sample.zip").read_bytes()
    for stand_in, raw_name in raw_names.items():
        content = content.replace(stand_in, raw_name)
    Path("sample.zip").write_bytes(content)
    return "sample.zip"


def decomposed(name):
    return unicodedata.normalize("NFD", name)


def assert_is_the_map(path):
    assert_array_equal(picture(solved(path, size=(2, 1))), SHEET)
    assert_array_equal(picture(solved(path, fixed=path)), SHEET)


@pytest.mark.parametrize("encoding", [None, "utf-8"])
@pytest.mark.parametrize(
    "respell",
    [
        str,
        decomposed,
        str.upper,
        lambda name: f"my jeu vidéo/{name}",
        lambda name: f"./{name}",
        lambda name: f"top/{name}".replace("/", "\\"),
    ],
    ids=["plain", "decomposed", "upper case", "top folder", "dot", "backslashes"],
)
def test_names_are_found_however_the_zip_spells_them(respell, encoding):
    files = map_files("forêt.tmx", "art/été.tsx", "地面 é.png")
    assert_is_the_map(zipped(files, respell, encoding))


def test_accents_may_be_decomposed_in_the_xml_instead():
    files = map_files(sheet=decomposed("été.png"))
    assert_is_the_map(zipped(files, lambda name: unicodedata.normalize("NFC", name)))


def test_names_may_be_in_the_code_page_of_the_zip_format():
    assert_is_the_map(zipped(map_files(sheet="été.png"), encoding="cp437"))


@pytest.mark.parametrize("name", ["level.tmx", "level.xml"])
def test_other_files_beside_a_map_are_passed_over(name):
    assert_is_the_map(zipped(STRAY_FILES | map_files(name)))


@pytest.mark.parametrize("separator", ["/", "\\"])
def test_a_tileset_opens_as_macos_zips_it(separator):
    files = {"Sets/tuyaux é.xml": (SAMPLES / "pipes.xml").read_text().encode("utf-16")}
    for path in (SAMPLES / "pipes").iterdir():
        files[f"Sets/tuyaux é/{path.name}"] = path.read_bytes()
    files["__MACOSX/Sets/._tuyaux é.xml"] = "\0\5\26\7"
    files["__MACOSX/Sets/._old.tmx"] = "\0\5\26\7"
    files["Sets/samples.xml"] = '<samples><simpletiled name="pipes"/></samples>'

    path = zipped(files, lambda name: decomposed(name).replace("/", separator), "utf-8")
    assert_array_equal(picture(solved(path, size=6)), picture(solved("pipes", size=6)))


def test_the_exact_name_wins_over_one_in_another_case():
    assert_is_the_map(zipped(map_files() | {"art/SHEET.png": png_bytes(SHEET[:, ::-1])}))


def renamed(files, old, *new_names):
    content = files.pop(old)
    return files | dict.fromkeys(new_names, content)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (map_files("a.tmx") | map_files("b.xml"), "it has 'a.tmx', 'b.xml', so leave out all but"),
        (map_files() | {"set.xml": "<set><tiles/></set>"}, "it has 'level.tmx', 'set.xml'"),
        (STRAY_FILES, r"only other XML \('objecttypes.xml', 'door.xml'"),
        ({"objecttypes.xml": "<objecttypes/>"}, "begins with 'objecttypes'"),
        ({"sheet.png": png_bytes(SHEET)}, "it has none"),
        (STRAY_FILES | {"set.xml": "<set><tiles></set>"}, "'set.xml' is not valid XML"),
        (
            renamed(map_files(), "art/sheet.png", "art/Sheet.png", "art/SHEET.png"),
            "no 'art/sheet.png', and it could be any of 'art/Sheet.png', 'art/SHEET.png'",
        ),
        (
            renamed(map_files(), "art/sheet.png", "sheet.png"),
            "needs 'art/sheet.png', which is missing; the zip has 'sheet.png'",
        ),
    ],
)
def test_a_zip_that_cannot_be_used_is_refused_with_the_cause(files, message):
    with pytest.raises(ga.FileError, match=message):
        ga.Wfc(zipped(files))


def test_a_name_in_an_unknown_code_page_is_given_as_the_cause():
    with pytest.raises(ga.FileError, match=r"needs 'art/трава\.png'.*old code page"):
        ga.Wfc(zipped(map_files(sheet="трава.png"), encoding="cp866"))
