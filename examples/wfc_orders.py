"""Which order of filling in the cells meets the fewest contradictions, if the edges must join?"""

import gridarium as ga

runs = ga.sweep(
    ga.Wfc,
    "weave",
    vary={"size": [24, 36, 48], "order": ["entropy", "fewest", "scanline"]},
    seeds=6,
    periodic=True,
    plot="wfc_orders.png",
    y="repairs",
)
for order in ("entropy", "fewest", "scanline"):
    print(f"{order}: {runs['repairs'][runs['order'] == order].mean():.1f} repairs for each output")
