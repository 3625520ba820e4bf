"""Which order of filling in the cells meets the fewest contradictions?"""

import gridarium as ga

runs = ga.sweep(
    ga.Wfc,
    vary={"order": ["entropy", "fewest", "scanline"], "sample": ["dungeon", "weave", "night"]},
    seeds=8,
    size=48,
    plot="wfc_orders.png",
    y="repairs",
)
for order in ("entropy", "fewest", "scanline"):
    print(f"{order}: {runs['repairs'][runs['order'] == order].mean():.1f} repairs for each output")
