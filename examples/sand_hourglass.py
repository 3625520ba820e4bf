"""How does the time that an hourglass runs for grow with the sand in it?"""

import numpy as np

import gridarium as ga

heights = np.array([60, 90, 120, 150, 180])
runs = ga.sweep(
    ga.Sand,
    "hourglass",
    vary={"size": [(3 * height // 2, height) for height in heights]},
    seeds=3,
    until_settled=True,
    plot="sand_hourglass.png",
)
power, _ = np.polyfit(np.log(runs["sand"]), np.log(runs["settled_at"]), 1)
print(f"The time goes as the amount of sand to the power {power:.2f}.")
