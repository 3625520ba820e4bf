"""All that needs Numba. It is imported only when there is something to compile."""
