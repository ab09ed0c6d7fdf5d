"""The project's one way to compile a kernel, and the account of what compiling costs."""

import contextlib
import hashlib
import pickle
import sys
import time
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, cast

import numba
import numpy as np
from numba import extending
from numba.core import caching, event, serialize
from numba.core.runtime import rtsys
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.uint8]


_OWN_SOURCE = Path(__file__).read_bytes()  # its options and intrinsics shape every kernel

# A bare literal as an argument would have numba compile a second copy of the kernel for it.
int64 = cast(Callable[[int], int], np.int64)
boolean = cast(Callable[[bool], bool], np.bool_)


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compiles on first use, and caches."""
    return _compile(function)


def lean_kernel[Function: Callable[..., Any]](function: Function) -> Function:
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


def _compile[Function: Callable[..., Any]](function: Function, **options: bool) -> Function:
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


def _visible_to(value: Any, met: set[Any]) -> Iterator[object]:
    """The code of a kernel, and the constants and functions that it names, at any depth."""
    value = getattr(value, "py_func", value)
    if isinstance(value, np.ndarray):
        yield value.tolist()
    elif isinstance(value, FunctionType):
        if value not in met and value.__module__.startswith("rrl."):
            met.add(value)
            yield value.__defaults__
            yield from _named_in(value.__code__, value.__globals__, met)
    elif isinstance(value, int | float | str | tuple):
        yield value


def _named_in(code: CodeType, namespace: dict[str, Any], met: set[Any]) -> Iterator[object]:
    yield code.co_code, code.co_names
    for constant in code.co_consts:
        yield from _named_in(constant, namespace, met) if type(constant) is CodeType else [constant]
    modules = (namespace.get(name) for name in code.co_names)
    ours = [vars(it) for it in modules if type(it) is ModuleType and it.__name__.startswith("rrl")]
    for names in (namespace, *ours):
        for name in code.co_names:
            yield from _visible_to(names.get(name), met)


class _Checksummed(caching.CompileResultCacheImpl):  # type: ignore[misc]
    """numba would run damaged machine code, but zlib checks what it unpacks."""

    def reduce(self, compiled: Any) -> bytes:
        return zlib.compress(serialize.dumps(super().reduce(compiled)), 1)

    def rebuild(self, context: Any, payload: bytes) -> Any:
        return super().rebuild(context, pickle.loads(zlib.decompress(payload)))


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """A damaged file or a full disk costs a compilation, and never a run."""

    _impl_class = _Checksummed

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self.function = function

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        """numba watches only a kernel's own file, though it bakes in what comes from others."""
        visible = [_OWN_SOURCE, numba.config.BOUNDSCHECK, *_visible_to(self.function, set())]
        digest = hashlib.sha256(repr(visible).encode()).hexdigest()
        return super()._index_key(signature, codegen), digest

    def load_overload(self, signature: Any, context: Any) -> Any:
        """numba's own would first load all of its compiler, which takes a third of a second."""
        rtsys.initialize(context)
        try:
            return self._load_overload(signature, context)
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
