"""The set-ups that a wheel's build must rehearse besides Sand's presets."""

from gridarium.sand.world import Sand


def rehearse() -> list[Sand]:
    return [Sand(classic=True, seed=1)]
