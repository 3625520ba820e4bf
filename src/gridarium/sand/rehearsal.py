"""The set-ups that a wheel's build must rehearse besides Sand's presets."""

from gridarium.sand.world import Sand


def rehearse() -> list[Sand]:
    kettle = Sand("kettle", seed=1)
    kettle.configure(room_temperature=0)
    Sand("empty").save("shaded.png", scale=2)
    return [Sand(classic=True, seed=1), kettle.restarted(thermal=True)]
