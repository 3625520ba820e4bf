"""The work that a wheel's build must rehearse besides Life's presets."""

from gridarium.life.world import Life


def rehearse() -> list[Life]:
    """Do what only some runs need, and give the worlds that are worth rehearsing further."""
    # With so little memory, HashLife's table has to grow and then be collected.
    cramped = Life(size=400, density=0.4, edges="open", max_memory=1, seed=1)
    cramped.step(3000)

    for life in (Life("r-pentomino"), Life(size=32, seed=1)):
        life.identify()
        life.turn((0, 0, 4, 4), "up-down")
        life.stamp("3o!", 1, 1)
        life.clear((0, 0, 2, 2))
        life.run_until_settled()
    return [Life(size=32, edges="open", seed=1), Life("glider", size=32, edges="dead")]
