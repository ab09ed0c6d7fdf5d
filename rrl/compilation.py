"""The project's one way to compile a kernel, and the account of what compiling costs."""

import contextlib
import pickle
import sys
import time
import zlib
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba import extending
from numba.core import caching, event, serialize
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
    into an array for being negative, which slows code that chases addresses."""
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
    compiled = jit(error_model="numpy", **options)(function)
    if not numba.config.DISABLE_JIT:
        try:
            compiled._cache = _Cache(function)
        except RuntimeError:
            _notice.text = (
                "Compiling kernels; to cache them, set NUMBA_CACHE_DIR to a writable folder."
            )
    return cast(Function, compiled)


class _Checksummed(caching.CompileResultCacheImpl):  # type: ignore[misc]
    """numba would run damaged machine code, but zlib checks what it unpacks."""

    def reduce(self, compiled: Any) -> bytes:
        return zlib.compress(serialize.dumps(super().reduce(compiled)), 1)

    def rebuild(self, context: Any, payload: bytes) -> Any:
        return super().rebuild(context, pickle.loads(zlib.decompress(payload)))


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """A damaged file or a full disk costs a compilation, and never a run."""

    _impl_class = _Checksummed

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # unpickling a damaged file can raise anything
            with contextlib.suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(OSError):
            super().save_overload(signature, compiled)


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
    text = "Compiling kernels; later runs load them from the cache."
    said = False

    def on_start(self, started: Any) -> None:
        if not self.said and started.data["dispatcher"].py_func.__module__.startswith("rrl."):
            self.said = True
            print(self.text, file=sys.stderr)

    def on_end(self, _: Any) -> None:
        pass


_clock, _notice = _CompilerClock(), _ColdStartNotice()
event.register("numba:compiler_lock", _clock)
event.register("numba:compile", _notice)


def cpu_seconds() -> float:
    """The CPU time of this process so far, less what went into compilation."""
    return time.process_time() - _clock.seconds
