"""Propagation: taking from each cell the options that fit with nothing that is left beside it.

To *revise* a cell is to take it from the queue and narrow its four neighbours. Any neighbour that
shrinks joins the queue in its turn. Small and large models each have their own way to revise.
"""
