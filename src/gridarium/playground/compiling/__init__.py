"""Compiling the built-in worlds in the background, before they are wanted.

Numba compiles in Python, under a lock, so on a thread it would stall the world that is running.
Each world is therefore compiled by a process of its own. That process leaves its work in the
cache, from which the server then loads it in a moment.
"""
