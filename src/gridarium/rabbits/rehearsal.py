"""The set-ups that a wheel's build must rehearse besides Rabbits' presets."""

from gridarium.core.geometry.view import View
from gridarium.rabbits.world import Rabbits


def rehearse() -> list[Rabbits]:
    meadow = Rabbits("foxes")
    meadow.step(100)  # By now foxes have come, and the pedigree has been tidied.
    meadow._through_lens("id 1", View(0, 0, 1, 1))
    return [meadow]
