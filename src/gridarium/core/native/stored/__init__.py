"""Keeping machine code, and loading it with llvmlite alone. Nothing here imports Numba."""
