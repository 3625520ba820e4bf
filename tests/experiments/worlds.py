import os
import time
from typing import Literal

import numpy as np

import gridarium as ga


class MoodySettings(ga.Settings):
    mood: Literal["calm", "raises", "crashes", "talkative", "slow"] = ga.setting("calm", "")


class Moody(ga.World):
    settings: MoodySettings
    cells = np.zeros((1, 1), np.uint8)

    def _setup(self):
        pass

    def _step(self):
        if self.settings.mood == "raises":
            raise ValueError("no more,\nthank you")
        if self.settings.mood == "crashes":
            os._exit(1)
        time.sleep(0.05 * (self.settings.mood == "slow"))

    def _facts(self):
        is_talking = self.settings.mood == "talkative" and self.steps
        return {"remark": "=SUM(A1)\ntwice"} if is_talking else {}
