"""A hash of some code, which changes when anything that the code relies on is edited.

Sweeps use it so that old rows are not taken for new ones, and kernels so that old machine code is
not run. Hashing whole files would not do for a sweep, since the script that defines a world often
holds the number of seeds too. So we start from a class or a function, and take in its source and
whatever that names: data by its value, and the user's other code in the same way.
"""
