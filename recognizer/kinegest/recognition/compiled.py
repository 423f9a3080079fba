"""`@compiled`: numba's `njit`, with a cache whose faults cost time and nothing else."""

import hashlib
import inspect
import pickle
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import CodeType
from typing import Any

import numba
import numpy as np
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.core.serialize import dumps
from numba.extending import is_jitted

from kinegest.recognition import compile_cache

if compile_cache.SHIPPED.is_dir():
    # Not through the environment, which the programs that bindings start would inherit.
    numba.config.CPU_NAME, numba.config.CPU_FEATURES = "generic", ""


def compiled(function: Callable[..., Any] | None = None, /, **options: Any) -> Any:
    """Use it bare, or with `njit`'s options: `@compiled(fastmath=True)`."""
    if function is None:
        return lambda function: compiled(function, **options)
    if numba.config.DISABLE_JIT:
        return function
    dispatcher = numba.njit(no_cfunc_wrapper=True, **options)(function)
    dispatcher._cache = _Cache(function)
    return dispatcher


def bound(function: Any, *arguments: Any) -> Callable[[], Any]:
    """A compiled function with its arguments, whose types are worked out once and not each call."""
    if not is_jitted(function):
        return partial(function, *arguments)
    types = tuple(map(numba.typeof, arguments))
    # `compile` would wait for any other thread's compiling, even with nothing to do.
    if types not in function.overloads:
        function.compile(types)
    return partial(function.get_overload(types), *arguments)


def record_type(**fields: Any) -> np.dtype:
    """A structured type whose fields are attributes, in compiled code and in plain Python alike."""
    return np.dtype((np.record, np.dtype(list(fields.items()), align=True)))


class _Cache(NullCache):
    """Stands in for numba's own cache, which raises on a full disk and runs damaged code."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._source = b""
        # Read now, because the file may be edited before the first call.
        with suppress(OSError):
            self._source = hashlib.sha256(Path(inspect.getfile(function)).read_bytes()).digest()

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Stored code needs only the runtime. `context.refresh` would load the whole compiler.
        rtsys.initialize(context)
        # Whatever goes wrong, compiling afresh gives the right result.
        with suppress(Exception):
            if content := compile_cache.load(*self._entry(signature, context.codegen())):
                return CompileResult._rebuild(context, *pickle.loads(content))
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(Exception):
            # Dynamic globals are addresses, which mean nothing to another process.
            if self._source and not result.library.has_dynamic_globals:
                name, recipe = self._entry(signature, result.codegen)
                compile_cache.store(name, recipe, dumps(result._reduce()))

    def _entry(self, signature: Any, codegen: Any) -> tuple[str, bytes]:
        """A name for these argument types on this processor, and all that shapes the code."""
        function = self._function
        variant = repr((function.__module__, str(signature), codegen.magic_tuple()))
        fields = [getattr(argument, "fields", None) for argument in signature]
        recipe = [f"{numba.__version__}{variant}{fields}".encode(), *self._ingredients(set())]
        name = f"{function.__name__}-{hashlib.sha256(variant.encode()).hexdigest()[:12]}"
        return name, b"".join(recipe)

    def _ingredients(self, seen: set["_Cache"]) -> Iterator[bytes]:
        """Its file, and the constants and compiled functions that it names, from any file."""
        if self in seen:
            return
        seen.add(self)
        yield self._source
        for name in _names(self._function.__code__):
            value: Any = self._function.__globals__.get(name)
            if is_jitted(value):
                yield from value._cache._ingredients(seen)
            elif not inspect.ismodule(value):
                yield pickle.dumps(value)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
