"""Which order of filling in the cells meets the fewest contradictions, if the edges must join?"""

import gridarium as ga

orders = ["entropy", "fewest", "scanline"]
runs = ga.sweep(
    ga.Wfc,
    "weave",
    vary={"size": [24, 36, 48], "order": orders},
    seeds=6,
    periodic=True,
    plot="wfc_orders.png",
    y="repairs",
)
for order in orders:
    repairs = runs["repairs"][runs["order"] == order]
    print(f"{order}: {repairs.mean():.1f} repairs for each output")
