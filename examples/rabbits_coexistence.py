"""When do foxes and rabbits live side by side?"""

import gridarium as ga

runs = ga.sweep(
    ga.Rabbits,
    vary={"fox_youth": [3, 5, 7, 9], "grass_growth": [0.2, 0.35, 0.5]},
    seeds=4,
    foxes=True,
    steps=400,
    plot="rabbits_coexistence.png",
    y="foxes",
)
both_survive = (runs["foxes"] > 0) & (runs["rabbits"] > 0)
for youth in sorted(set(runs["fox_youth"])):
    share = both_survive[runs["fox_youth"] == youth].mean()
    print(f"Foxes that breed after {youth} turns: both survive in {share:.0%} of the runs.")
