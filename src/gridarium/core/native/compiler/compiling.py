"""The ways in which we ask Numba to compile a function."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

import numba
from llvmlite import binding as llvm
from llvmlite import ir
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from gridarium.core.native.compiler.entry import numba_type, write_entry
from gridarium.core.native.compiler.intrinsics.emitting import NO_WRAPPERS
from gridarium.core.native.compiler.plain import kernel as plain_kernel
from gridarium.core.native.compiler.unloaded import CompilerThatLoadsNothing
from gridarium.core.native.stored.linking import ENTRY
from gridarium.core.native.stored.signature import Group

__all__ = ["plain_kernel"]

# These modules also teach Numba operators, which it must know before it compiles anything.
_INTRINSICS = {
    name: import_module(f"{__package__}.intrinsics.{name}")
    for name in ("bits", "lanes", "routine", "window")
}
# Without Numba's run-time library, code cannot make arrays, and counts no references to them.
_STANDING_ALONE = {
    "error_model": "numpy",
    "_nrt": False,
    "pipeline_class": CompilerThatLoadsNothing,
    **NO_WRAPPERS,
}


def bare_kernel(function: Callable[..., Any]) -> Any:
    """A kernel whose code needs nothing of Numba's, and which Python cannot call by itself."""
    return numba.njit(**_STANDING_ALONE)(function)


def helper(function: Callable[..., Any]) -> Any:
    return numba.njit(forceinline=True, **_STANDING_ALONE)(function)


def intrinsic(declaration: Callable[..., Any]) -> Any:
    module = _INTRINSICS[declaration.__module__.rpartition(".")[2]]
    return numba.extending.intrinsic(getattr(module, declaration.__name__))


def type_of(value: object) -> Any:
    """Numba's type for a compiled function. Unlike `numba.typeof`, this knows intrinsics."""
    cpu_target.typing_context.refresh()  # This takes in an intrinsic that has just been made.
    return cpu_target.typing_context.resolve_value_type(value)


def bitcode(kernel: Any, signature: Group) -> bytes:
    """A bare kernel's optimised code for one signature, joined to an entry that Python can call."""
    types = tuple(map(numba_type, signature.members))
    with global_compiler_lock:
        kernel.compile(types)
        compiled = kernel.overloads[types]
        # LLVM's text form will not do, since it refuses the long labels that inlining makes.
        _, _, optimised = compiled.library.serialize_using_bitcode()
        module = llvm.parse_bitcode(optimised)
        entry = ir.Module()
        entry.triple, entry.data_layout = module.triple, module.data_layout
        write_entry(entry, compiled, signature)
        module.link_in(llvm.parse_assembly(str(entry)))
        _drop_all_but_the_entry(module)
        return bytes(module.as_bitcode())


def _drop_all_but_the_entry(module: Any) -> None:
    """Remove what the entry does not reach, such as helpers that were inlined wherever used."""
    for value in (*module.functions, *module.global_variables):
        if value.name != ENTRY and not value.is_declaration:
            value.linkage = "internal"
    machine = cpu_target.target_context.codegen()._tm
    builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(0))
    passes = llvm.create_new_module_pass_manager()
    passes.add_global_dead_code_eliminate_pass()
    passes.run(module, builder)


def plain_routine(assembly: str, name: str) -> int:
    """The address of a routine, compiled by Numba's own back end and not kept."""
    with global_compiler_lock:
        library = cpu_target.target_context.codegen().create_library(name)
        module = llvm.parse_assembly(assembly)
        module.triple = llvm.get_process_triple()
        module.data_layout = str(cpu_target.target_context.target_data)
        module.get_function(ENTRY).name = name
        library.add_llvm_module(module)
        return int(library.get_pointer_to_function(name))
