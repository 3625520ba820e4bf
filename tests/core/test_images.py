"""Greys with more than 8 bits are scaled, or refused, but never silently darkened."""

import io

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

import gridarium as ga
from gridarium.core.files.images import read_image

GREYS = np.array([[0, 64], [128, 255]])


def read_back(array, kind="TIFF"):
    stream = io.BytesIO()
    Image.fromarray(array).save(stream, kind)
    return read_image(stream.getvalue(), "grey", most_pixels=100)


@pytest.mark.parametrize(
    ("array", "kind"),
    [
        (np.float32(GREYS / 255), "TIFF"),
        (np.float32(GREYS / 255), "PPM"),
        (np.float32(GREYS / 255 * 1.000001), "TIFF"),
        (np.float32(GREYS), "TIFF"),
        (np.uint16(GREYS * 257), "TIFF"),
        (np.uint16(GREYS * 257), "PNG"),
        (np.int32(GREYS * 257), "TIFF"),
    ],
)
def test_deep_greys_give_the_same_picture_as_plain_ones(array, kind):
    assert_array_equal(read_back(array, kind), read_back(np.uint8(GREYS)))


def test_fractions_past_1_are_read_with_a_doubt():
    with pytest.warns(ga.GridariumWarning, match="from 0 to 127.5, so 255 is taken to be white"):
        assert read_back(np.float32(GREYS / 2))[1, 0, 0] == 64


@pytest.mark.parametrize(
    ("array", "reason"),
    [
        (np.float32([[-1, 1]]), "from -1 to 1"),
        (np.float32([[0, 4000]]), "from 0 to 4000"),
        (np.float32([[0, np.nan]]), "nan"),
        (np.float32([[0.5, 0.5001]]), "too close"),
        (np.int32([[0, 2**20]]), "from 0 to 1048576"),
        (np.uint16([[1, 2]]), "too close.*raise its contrast"),
    ],
)
def test_greys_that_cannot_be_scaled_are_refused_with_the_cause(array, reason):
    with pytest.raises(ga.FileError, match=reason):
        read_back(array)
