"""Worlds of a user's own. They import no other test file, since a cluster's workers have none."""

import os
import time
from pathlib import Path
from typing import Literal

import numpy as np

import gridarium as ga


class MoodySettings(ga.Settings):
    mood: Literal["calm", "raises", "crashes", "talkative"] = ga.setting("calm", "")


class Moody(ga.World):
    """A world that goes wrong as it is told to."""

    settings: MoodySettings
    cells = np.zeros((1, 1), np.uint8)

    def _setup(self):
        pass

    def _step(self):
        if self.settings.mood == "raises":
            raise ValueError("no more,\nthank you")
        if self.settings.mood == "crashes":
            os._exit(1)

    def _facts(self):
        if self.settings.mood == "talkative" and self.steps > 0:
            return {"remark": "=SUM(A1)\ntwice"}
        return {}


class GatedSettings(ga.Settings):
    gate: str = ga.setting("", "A file that must exist before the later runs can end.")
    first_held: int = ga.setting(0, "The first seed whose run waits for the gate.")


class Gated(ga.World):
    """A world whose runs wait for the test, which so knows that a sweep is still at work."""

    settings: GatedSettings
    cells = np.zeros((1, 1), np.uint8)

    def _setup(self):
        pass

    def _step(self):
        is_held = self.settings.seed >= self.settings.first_held
        while is_held and not Path(self.settings.gate).exists():
            time.sleep(0.01)


class Spinning(ga.World):
    """A world whose first step never ends, and never reaches a checkpoint."""

    cells = np.zeros((1, 1), np.uint8)

    def _setup(self):
        self.turns = 0

    def _step(self):
        while True:
            self.turns += 1


class DriftSettings(ga.Settings):
    pull: float = ga.setting(0.5, "How far the walker is pulled in each step.")
    label: str = ga.setting("plain", "Any text.")


class Drift(ga.World):
    """A random walk. The stored tables are of this very code, so do not edit it."""

    settings: DriftSettings
    cells = np.zeros((1, 1), np.uint8)

    def _setup(self):
        self.position = 0.0
        self.forward_steps = 0

    def _step(self):
        move = self.settings.pull + self.rng.integers(-4, 5) / 8
        self.position += move
        self.forward_steps += int(move > 0)

    def stats(self):
        return {"position": self.position, "forward_steps": self.forward_steps}
