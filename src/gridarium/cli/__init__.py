"""The `gridarium` command. Nothing here imports Numba until a world is run."""
