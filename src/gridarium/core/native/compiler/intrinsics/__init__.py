"""The instructions of the *intrinsics*, which the modules of the same names in `native/` declare.

An intrinsic is two functions. The outer one is given the Numba types of the arguments, and returns
the operation's signature together with the inner one, `emit`. Numba later calls `emit` to write the
operation's LLVM instructions, with these:

- `context`, which knows how Numba lays out its values, such as arrays;
- `builder`, which appends one instruction at a time;
- `signature`, and `arguments`: the LLVM values that the operation is applied to.
"""
