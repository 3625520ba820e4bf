"""llvmlite's part: from bitcode to an object file for this processor, and from that to an address.

Each module of bitcode offers one function, whose name is `ENTRY`.
"""

import itertools
import os
import sys
from functools import cache
from typing import Any

import llvmlite
from llvmlite import binding as llvm

ENTRY = "entry"

_library_numbers = itertools.count()


@cache
def target() -> str:
    """A description of all that an object file depends on, besides its bitcode."""
    return " ".join([llvmlite.__version__, llvm.get_process_triple(), *_processor()])


def object_file(bitcode: bytes) -> bytes:
    """Machine code for this processor, from bitcode that may have been made for another."""
    return bytes(_machine().emit_object(_for_this_machine(llvm.parse_bitcode(bitcode))))


def optimised(assembly: str) -> bytes:
    """Bitcode that has been optimised for this processor, from LLVM's text form."""
    module = _for_this_machine(llvm.parse_assembly(assembly))
    builder = llvm.create_pass_builder(_machine(), llvm.create_pipeline_tuning_options(3))
    builder.getModulePassManager().run(module, builder)
    return bytes(module.as_bitcode())


def link(code: bytes) -> int:
    """Load an object file for the rest of this process's life, and return its entry's address.

    If the code calls something that this process lacks, a RuntimeError is raised.
    """
    library = llvm.JITLibraryBuilder().add_object_img(code).add_current_process()
    linked = library.export_symbol(ENTRY).link(_linker(), f"gridarium{next(_library_numbers)}")
    linked.detach()  # Otherwise the code would be unloaded along with this object.
    return int(linked[ENTRY])


def _for_this_machine(module: Any) -> Any:
    module.triple = _machine().triple
    module.data_layout = str(_machine().target_data)
    return module


@cache
def _processor() -> tuple[str, str]:
    """The name of this computer's processor, and the instructions that it has."""
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # On some systems LLVM cannot list them, and goes by the name.
        features = ""
    return llvm.get_host_cpu_name(), features


@cache
def _machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    name, features = _processor()
    # For "jitdefault", llvmlite writes ELF objects on Windows too, which its linker reads best.
    codemodel = "jitdefault" if os.name == "nt" else "small"
    family = llvm.Target.from_triple(llvm.get_process_triple())
    return family.create_target_machine(name, features, opt=3, reloc="pic", codemodel=codemodel)


@cache
def _linker() -> Any:
    # LLVM's newer linker copes with code that lies far from what it calls, as ARM's may.
    has_newer_linker = sys.platform != "win32"
    linker = llvm.create_lljit_compiler(
        _machine(), use_jit_link=has_newer_linker, suppress_errors=True
    )
    # llvmlite never closes an object that is marked as owned. At Python's exit, closing it would
    # unload code that a daemon thread may still be running.
    linker._owned = True
    return linker
