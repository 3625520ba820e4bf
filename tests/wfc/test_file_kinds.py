"""No picture is taken for text, and no text for a picture, as a sample or as fixed cells."""

import io
import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

import gridarium as ga
from gridarium.wfc.files.kinds import kind_of_file
from tests.wfc.staging import copy_of_pipes, names, picture, solved

# Pillow's name for each format, the mode of the picture, and the options to save it with.
WAYS_TO_SAVE = [
    ("PNG", "RGBA", {}),
    ("GIF", "P", {}),
    ("BMP", "RGB", {}),
    ("BMP", "1", {}),
    ("JPEG", "L", {}),
    ("WEBP", "RGB", {"lossless": True}),
    ("WEBP", "RGBA", {}),
    ("TIFF", "RGB", {}),
    ("TIFF", "I;16B", {}),
    ("PPM", "1", {}),
    ("PPM", "L", {}),
    ("PPM", "RGB", {}),
    *(("TGA", mode, {}) for mode in ("1", "L", "LA", "P", "RGB", "RGBA")),
    *(("TGA", mode, {"rle": True}) for mode in ("L", "P", "RGB", "RGBA")),
]
TELLING_BYTES = b"<{ \t\r\n\xef\xff"


def stripes(width, height, format, mode, **options):
    """The file of a picture with light and lighter stripes, which has few zero bytes."""
    greys = np.resize(np.array([120, 250], np.uint8), (height, width))
    stream = io.BytesIO()
    Image.fromarray(greys).convert(mode).save(stream, format, **options)
    return stream.getvalue()


def assert_is_read_as_a_picture(content):
    Path("file").write_bytes(content)
    with Image.open("file", formats=("TGA", "JPEG", "PPM")) as image:
        expected = np.array(image.convert("RGBA"))
    assert_array_equal(picture(solved("file", n=1, fixed="file")), expected)


@pytest.mark.parametrize(("format", "mode", "options"), WAYS_TO_SAVE)
def test_a_picture_of_any_width_is_a_picture(format, mode, options):
    for width in (*range(1, 258), 256 + ord("<")):
        assert kind_of_file(stripes(width, 2, format, mode, **options)) == "picture"


def test_a_run_length_tga_that_is_60_pixels_wide_is_read():
    assert_is_read_as_a_picture(stripes(60, 4, "TGA", "RGB", rle=True))


@pytest.mark.parametrize("first_byte", TELLING_BYTES)
@pytest.mark.parametrize("mode", ["P", "RGB"])
def test_a_tga_may_begin_with_any_byte(first_byte, mode):
    content = stripes(60, 4, "TGA", mode, rle=True, id_section=b"<" * first_byte)
    assert content[0] == first_byte
    assert_is_read_as_a_picture(content)


def test_a_jpeg_may_begin_with_a_long_comment():
    comment = b"no zeros " * 200
    segment = b"\xff\xfe" + (len(comment) + 2).to_bytes(2, "big") + comment
    content = stripes(8, 8, "JPEG", "L")
    assert_is_read_as_a_picture(content[:2] + segment + content[2:])


@pytest.mark.parametrize(
    "content",
    [
        b"P1\n2 1\n0 1\n",
        b"P1 2 1 01",
        b"P2\r\n# by hand\r\n2 1 # wide\r\n255\r\n9 200\r\n",
        b"P3\n#" + b"-" * 5000 + b"\n\n1\t1\n255\n1 2 3\n",
        b"P5 2 1 255 <{",
    ],
    ids=range(5),
)
def test_a_ppm_may_be_all_text(content):
    assert_is_read_as_a_picture(content)


@pytest.mark.parametrize("separator", [",", "\n"])
@pytest.mark.parametrize("name", ["P1 0", "P6 2", "BMX track 0", "GIF89a", "II*", "<", "{", "é"])
def test_a_text_map_may_begin_with_any_tile(name, separator):
    tiles = [name, "floor"]
    anything = [(a, b) for a in tiles for b in tiles]
    Path("map.txt").write_text(separator.join([name, "floor", "floor"]), "utf-8")
    world = ga.Wfc.from_rules(tiles, {"right": anything, "down": anything}, fixed="map.txt")
    assert np.ravel(names(world)).tolist() == [name, "floor", "floor"]


def test_a_row_that_begins_like_a_tag_is_not_xml():
    assert kind_of_file(b"<wall>, ?, <wall>\n") == "other"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("opening", ["", "<!-- mine -->\n", '<?xml version="1.0"?>\n'])
def test_xml_is_xml_in_any_encoding(encoding, opening):
    path = copy_of_pipes()
    text = path.read_text()
    path.write_text(opening + text[text.index("<set") :], encoding)
    assert names(solved(path, size=5)) == names(solved("pipes", size=5))


def test_text_may_follow_many_blank_lines():
    blank_lines = "\r\n" * 300
    path = copy_of_pipes()
    path.write_text(blank_lines + path.read_text())
    assert names(solved(path, size=5)) == names(solved("pipes", size=5))

    rules = {"tiles": ["a"], "neighbors": {"right": [["a", "a"]], "down": []}}
    Path("rules").write_text(blank_lines + json.dumps(rules))
    assert names(solved("rules", size=(2, 1))) == [["a", "a"]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\r\n", "is empty"),
        (b"hello", "not a picture, an XML tileset"),
        ("hello".encode("utf-16"), "not a picture, an XML tileset"),
        (b"8BPS\0\1\0\0\0\0\0\0", "not a picture that can be read; save it as PNG"),
        (stripes(99, 99, "PNG", "RGB")[:60], "damaged or unusable picture"),
        (b"<set><tiles/></set>\0\0\0", "not valid XML"),
    ],
    ids=["empty", "prose", "wide prose", "Photoshop", "cut short", "padded XML"],
)
def test_a_file_that_is_no_sample_is_named_for_what_it_is(content, message):
    Path("file.png").write_bytes(content)
    with pytest.raises(ga.FileError, match=message):
        ga.Wfc("file.png")
