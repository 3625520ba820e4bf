"""How dense must a forest be for a fire to cross it? Theory puts the threshold at 0.593."""

from forest_fire import Forest

import gridarium as ga

runs = ga.sweep(
    Forest,
    vary={"density": "0.45:0.75:0.02"},
    seeds=10,
    growth=0,
    lightning=0,
    until_settled=True,
    plot="percolation.png",
    y="burnt",
)
share = runs["burnt"] / (runs["burnt"] + runs["trees"])
densities = sorted(set(runs["density"]))
first = next(each for each in densities if share[runs["density"] == each].mean() > 0.5)
print(f"Over half of the trees burn from a density of {first}.")
