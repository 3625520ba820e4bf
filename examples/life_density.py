"""At what density does a Life soup last longest?"""

import numpy as np

import gridarium as ga

runs = ga.sweep(
    ga.Life,
    vary={"density": "0.05:0.9:0.05"},
    seeds=40,
    size=64,
    until_settled=True,
    steps=20_000,
    plot="life_density.png",
)
means = {}
for density in sorted(set(runs["density"])):
    lifetimes = runs["settled_at"][runs["density"] == density]
    means[density] = np.nanmean(lifetimes)  # A soup that never settled has NaN.
longest = max(means.values())
lasting = [density for density, mean in means.items() if mean > longest / 2]
print(f"From {lasting[0]} to {lasting[-1]} it hardly matters: up to {longest:.0f} generations.")
