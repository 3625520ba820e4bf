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
share_burnt = runs["burnt"] / (runs["burnt"] + runs["trees"])
for density in sorted(set(runs["density"])):
    if share_burnt[runs["density"] == density].mean() > 0.5:
        print(f"Over half of the trees burn from a density of {density}.")
        break
