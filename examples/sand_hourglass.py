"""How does the time that an hourglass runs for grow with the sand in it?"""

import numpy as np

import gridarium as ga

sizes = [(90, 60), (135, 90), (180, 120), (225, 150), (270, 180)]
runs = ga.sweep(
    ga.Sand,
    "hourglass",
    vary={"size": sizes},
    seeds=3,
    until_settled=True,
    plot="sand_hourglass.png",
)
# A power law is a straight line on logarithmic axes, and the line's slope is the power.
power, _ = np.polyfit(np.log(runs["sand"]), np.log(runs["settled_at"]), 1)
print(f"The time goes as the amount of sand to the power {power:.2f}.")
