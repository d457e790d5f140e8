"""Pickling what holds closures, as every campaign's rules do."""

import io
import pickle
import re
import threading
import weakref
from functools import lru_cache
from typing import Any

import cloudpickle

from offkey.library.evaluation import Evaluation

_CACHED = type(lru_cache(len))
_EMPTIED = (weakref.WeakKeyDictionary, weakref.WeakValueDictionary)
_LOCKS = {type(threading.Lock()): threading.Lock, type(threading.RLock()): threading.RLock}


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        """Caches start empty again."""
        if type(value) is _CACHED and ("<" in value.__qualname__ or hasattr(value.__wrapped__, "__self__")):
            return _cached, (value.__wrapped__, value.cache_parameters()["maxsize"])
        if type(value) in _EMPTIED or type(value) in _LOCKS:
            return _LOCKS.get(type(value), type(value)), ()
        if type(value) is re.Match:
            return re.fullmatch, (value.re, value.string)
        return super().reducer_override(value)


def _cached(function: Any, most: int | None) -> Any:
    return lru_cache(most)(function)


def pickled(value: object) -> bytes:
    _Pickler(stream := io.BytesIO()).dump(value)
    return stream.getvalue()


def unpickled(data: bytes) -> Evaluation:
    fields, _ = pickle.loads(data)
    return Evaluation(**fields)
