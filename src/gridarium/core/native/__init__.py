"""What kernels are made of, and how they become machine code.

A **kernel** is a hot loop, written once in Python for Numba and marked `@kernel`. Importing Numba
takes most of a second, and compiling takes several, so we avoid both. When a kernel is first called
with some types of argument, its machine code comes from the first of these that has it:

1. **The user's cache**, as an object file. llvmlite links that into the process in a millisecond.
2. **The wheel**, as LLVM bitcode, which suits any processor. llvmlite makes an object file of it.
3. **Numba**, which makes the bitcode from the Python. A checkout has no wheel, and so does this.

Code that is stored in this way cannot lean on Numba when it runs, so a kernel may not make arrays.
If such code will not load, or the user asks, the kernel runs on **plain Numba** instead, as any
function under `numba.njit` does.

| Here | Job |
|---|---|
| `kernel.py` | `@kernel`, `@inline` and `@intrinsic`, and the choice between those ways to run. |
| `bits.py`, `lanes.py`, `window.py`, `random.py`, `vectors.py` | Operations for kernels to use. |
| `routine.py` | Code that is written at run time, such as a Life rule, and is stored likewise. |
| `threads.py` | Running kernels side by side. |
| `stored/` | Keeping machine code and loading it. It never imports Numba. |
| `compiler/` | All that needs Numba. It is imported only when there is something to compile. |
"""
