"""Everything that touches Numba itself."""

import sys
import types
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba.core import cgutils, event
from numba.extending import intrinsic, overload, register_jitable

from swarmwsd.search.kernels.jit import call_python

_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}

# Numba notices edits only in a cached function's own file. Putting a checksum of the shared
# kernels in its name, which names the cache file, covers the rest.
_STAMP = zlib.crc32(b"".join(p.read_bytes() for p in sorted(Path(__file__).parent.glob("*.py"))))


class _Notice(event.Listener):
    """Tell someone at a terminal why the first run pauses. A cached kernel raises no event."""

    told = False

    def on_start(self, started: Any) -> None:
        ours = started.data["dispatcher"].py_func.__qualname__.endswith(f"_{_STAMP:08x}")
        if ours and not self.told and sys.stderr is not None and sys.stderr.isatty():
            self.told = True
            print("swarmwsd: compiling the optimiser for this machine, once", file=sys.stderr)

    def on_end(self, _ended: Any) -> None:
        """Required of a listener."""


event.register("numba:compile", _Notice())


def register(function: Callable[..., Any], inline: bool) -> None:
    """Let compiled code call `function`, which stays an ordinary Python function."""
    register_jitable(forceinline=inline, **_OPTIONS)(function)


def entry_point(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile `function` on first call, cached on disk where some cache folder is writable."""
    stamped = types.FunctionType(function.__code__, function.__globals__)
    stamped.__qualname__ = f"{function.__qualname__}_{_STAMP:08x}"
    dispatcher: Any = numba.njit(nogil=True, no_cfunc_wrapper=True, **_OPTIONS)(stamped)
    try:
        dispatcher.enable_caching()
    except RuntimeError:  # read-only install and home folder: compile in each process
        return dispatcher
    return dispatcher


@intrinsic
def _serve(_context: Any, address: Any, request: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        python = context.get_python_api(builder)
        gil = python.gil_ensure()
        code = python.long_from_longlong(arguments[1])
        answer = python.call_method(builder.inttoptr(arguments[0], python.pyobj), "serve", [code])
        python.decref(code)
        python.decref(answer)
        python.gil_release(gil)
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, answer)):
            context.call_conv.return_exc(builder)  # the exception, Ctrl-C included, propagates
        return context.get_dummy_value()

    return numba.void(numba.int64, numba.int64), generate


@overload(call_python, jit_options=_OPTIONS, strict=False)
def _call_python(address: Any, request: Any) -> Any:
    return lambda address, request: _serve(address, request)
