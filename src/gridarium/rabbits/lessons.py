"""The lessons. Their species are in `species/lessons/`, and `start.py` draws the reserve."""

from gridarium.core.parts import Preset

PRESETS = {
    "fibonacci": Preset(
        "One pair on nine tiles: 1, 1, 2, 3, 5, 8 pairs, and then no more room.",
        {"size": (3, 3), "seed": 1},
        steps=5,
        rate=1,
        paused=True,
        question="One pair on nine tiles. How will their numbers grow, and for how long?",
    ),
    "year": Preset(
        "Fibonacci's own question. With room, grass and long life: 144 pairs in month 12.",
        {"size": (25, 25), "seed": 1, "grass_growth": 2, "rabbit_fertile": 100, "litter_range": 6},
        steps=11,
        rate=1,
        paused=True,
        question="One pair has room, grass and long life, and a turn is a month. "
        "Step five times. How many pairs will there be in month 12?",
    ),
    "meadow": Preset(
        "The limits to growth: one pair fills a meadow, until the grass sets a ceiling.",
        {"seed": 1},
        paused=True,
        question="One pair has a whole meadow, and no enemies. Will their numbers grow for ever?",
    ),
    "foxes": Preset(
        "Predator and prey: waves of rabbits, with foxes behind them.",
        {"seed": 1, "foxes": True},
        paused=True,
        question="Foxes come to the meadow. Will the numbers settle? If not, which peaks first?",
    ),
    "food-chain": Preset(
        "Wolves bring the grass back, because they thin the deer that kept it down.",
        {"seed": 1, "pairs": 0},
        steps=400,
        paused=True,
        question="Deer have grazed a valley bare. On turn 100 wolves come. What will the grass do?",
    ),
    "competition": Preset(
        "The rabbits lead while there is room. Then the voles, which live on less, take over.",
        {"seed": 1, "pairs": 10},
        steps=500,
        paused=True,
        question="Rabbits breed sooner, and voles eat less. Which will last, or will both?",
    ),
    "reserve": Preset(
        "Inside the fence the rabbits last, and those that slip out keep the foxes alive too.",
        {"seed": 1, "pairs": 300},
        steps=600,
        paused=True,
        question="These foxes would eat every rabbit, and then starve. Can a reserve help?",
    ),
    "selection": Preset(
        "Speed costs food. Under foxes the rabbits grow faster, and without them they grow slower.",
        {"seed": 1, "pairs": 300, "foxes": True, "fox_return": True},
        steps=600,
        paused=True,
        question="Young rabbits are about as fast as their parents, and the fast need more grass. "
        "How will their speed change? And with Foxes unticked?",
    ),
}
