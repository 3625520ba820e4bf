"""One output on its way, and all that is asked of it besides the sample's own rules.

The solver knows only cells and options. This package turns what the user asks for, such as fixed
cells and the ground, into options for the solver, and turns a failure back into the user's terms.
"""
