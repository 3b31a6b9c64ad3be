"""Run kernels through Numba, importing it only when a problem is worth the wait.

A kernel is a plain Python function that Numba can compile. It allocates nothing (so compiled code
needs no reference counts) and uses no fast-math, which makes the interpreted and the compiled
function give the same bits.
"""

import ctypes
import threading
import time
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

F = TypeVar("F", bound=Callable[..., Any])

# Loading Numba and a cached kernel takes about half a second. Until this much time has gone into
# interpreting small problems, they are answered sooner without it.
INTERPRETER_SECONDS = 0.1

_unregistered: list[tuple[Callable[..., Any], bool]] = []
_compiled: dict[Callable[..., Any], Callable[..., Any]] = {}
_lock = threading.Lock()
_interpreted_seconds = 0.0


def kernel(function: F) -> F:
    """Mark a function as callable from other kernels."""
    _unregistered.append((function, False))
    return function


def inlined(function: F) -> F:
    """Like `kernel`, for a step so short that passing the state would cost more than running it."""
    _unregistered.append((function, True))
    return function


def call_python(address: int, request: int) -> None:
    """From a kernel, call `serve(request)` on the live object whose `id` is `address`."""
    ctypes.cast(int(address), ctypes.py_object).value.serve(request)


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """Return the machine-code version of a kernel; it releases the GIL while it runs."""
    if function not in _compiled:
        from swarmwsd.search.kernels import lowering

        with _lock:
            while _unregistered:
                lowering.register(*_unregistered.pop())
            if function not in _compiled:
                _compiled[function] = lowering.entry_point(function)
    return _compiled[function]


def launch(function: Callable[..., Any], *arguments: Any, small: bool = False) -> Any:
    """Run a kernel. The first few `small` jobs of a process are interpreted."""
    global _interpreted_seconds
    if not small or function in _compiled or _interpreted_seconds >= INTERPRETER_SECONDS:
        return compiled(function)(*arguments)
    began = time.thread_time()
    with np.errstate(over="ignore"):  # the random generator wraps around on purpose
        result = function(*arguments)
    _interpreted_seconds += time.thread_time() - began
    return result
