"""The project's one way to compile a kernel, and the account of what compiling costs."""

import sys
import time
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba import extending
from numba.core import event
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.uint8]

Function = TypeVar("Function", bound=Callable[..., Any])

# A bare literal as an argument would have numba compile a second copy of the kernel for it.
int64 = cast(Callable[[int], int], np.int64)
boolean = cast(Callable[[bool], bool], np.bool_)


def kernel(function: Function) -> Function:
    """Compiles on first use, and caches. Kernels that call each other must share a file."""
    return _compile(function)


def lean_kernel(function: Function) -> Function:
    """A kernel that allocates nothing, and so is spared numba's costly reference counting."""
    return _compile(function, _nrt=False)


def bare(array: Ints) -> Ints:
    """In a kernel, a view that can only be indexed, and not from the end. numba tests every index
    into an array for being negative, which halves the speed of code that chases addresses."""
    return array


@extending.intrinsic  # type: ignore[untyped-decorator]
def _first_element(_: Any, array: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return context.make_array(array)(context, builder, arguments[0]).data

    return numba.types.CPointer(array.dtype)(array), generate


@extending.overload(bare)
def _compile_bare(array):  # type: ignore[no-untyped-def]
    if numba.config.BOUNDSCHECK or array.layout != "C":
        return lambda array: array
    return lambda array: _first_element(array)


def _compile(function: Function, **options: bool) -> Function:
    jit: Any = numba.njit
    try:
        compiled = jit(cache=True, error_model="numpy", **options)(function)
    except RuntimeError:  # no folder to cache in
        return cast(Function, jit(error_model="numpy", **options)(function))
    if hasattr(compiled, "_cache"):  # not under NUMBA_DISABLE_JIT
        _recompile_if_damaged(compiled._cache)
    return cast(Function, compiled)


def _recompile_if_damaged(cache: Any) -> None:
    load = cache.load_overload

    def load_or_forget(*arguments: Any) -> Any:
        try:
            return load(*arguments)
        except Exception:  # unpickling a damaged file can raise anything
            cache.flush()
            return None

    cache.load_overload = load_or_forget


class _CompilerClock(event.Listener):  # type: ignore[misc]
    """Adds up the CPU time spent on compiling kernels and on loading them from the cache."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self._depth = 0

    def on_start(self, _: Any) -> None:
        if self._depth == 0:
            self.seconds -= time.process_time()
        self._depth += 1

    def on_end(self, _: Any) -> None:
        self._depth -= 1
        if self._depth == 0:
            self.seconds += time.process_time()


class _ColdStartNotice(event.Listener):  # type: ignore[misc]
    said = False

    def on_start(self, started: Any) -> None:
        if not self.said and started.data["dispatcher"].py_func.__module__.startswith("rrl."):
            self.said = True
            print("Compiling kernels; later runs load them from the cache.", file=sys.stderr)

    def on_end(self, _: Any) -> None:
        pass


_clock = _CompilerClock()
event.register("numba:compiler_lock", _clock)
event.register("numba:compile", _ColdStartNotice())


def cpu_seconds() -> float:
    """The CPU time of this process so far, less what went into compilation."""
    return time.process_time() - _clock.seconds
