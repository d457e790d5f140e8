"""Holding only so much of a large corpus as objects, and making the rest again when it is asked for."""

import threading
from collections import deque
from collections.abc import Callable, Hashable, Mapping
from typing import Generic, TypeVar
from weakref import ref

Item = TypeVar("Item")

LARGE = 200_000
"""A side with more annotations than this is never held whole."""
_HELD_OF_A_LARGE = 20_000
_FEWEST_LISTS = 16
_SWEPT = 2


class Holding(Generic[Item]):
    """Lists by name, of which the oldest are let go.

    Annotations and judgments are known by identity. So any item that is still in use elsewhere when its list is made
    again takes its old place there, and nobody can tell that the list was gone.
    """

    def __init__(self, is_large: bool) -> None:
        self._is_large = is_large
        self._lists: dict[Hashable, list[Item]] = {}
        self._size = 0
        self._let_go: dict[Hashable, dict[int, ref[Item]]] = {}
        self._to_sweep: deque[Hashable] = deque()
        self._making: dict[Hashable, threading.Lock] = {}
        self._lock = threading.Lock()

    def held(self, name: Hashable) -> list[Item] | None:
        return self._lists.get(name)

    def get(self, name: Hashable, make: Callable[[Mapping[int, Item]], list[Item]]) -> list[Item]:
        """`make` is given the items that are still in use, by their places, and must put them there."""
        if (items := self._lists.get(name)) is not None:
            return items
        if not self._is_large:
            # setdefault, so that two threads which ask at once end up holding the same objects.
            return self._lists.setdefault(name, make({}))
        with self._making.setdefault(name, threading.Lock()):
            with self._lock:
                items, remains = self._lists.get(name), self._let_go.get(name, {})
                in_use = {place: item for place, weak in remains.items() if (item := weak()) is not None}
            if items is None:
                items = make(in_use)
                with self._lock:
                    self._admit(name, items)
        return items

    def _admit(self, name: Hashable, items: list[Item]) -> None:
        self._let_go.pop(name, None)
        self._lists[name] = items
        self._size += len(items)
        while self._size > _HELD_OF_A_LARGE and len(self._lists) > _FEWEST_LISTS:
            oldest = next(iter(self._lists))
            self._size -= len(self._lists[oldest])
            self._note_remains(oldest, dict(enumerate(list(map(ref, self._lists.pop(oldest))))))
            # What was in use then may not be now, and a dead reference takes room too.
            for _ in range(min(_SWEPT, len(self._to_sweep))):
                swept = self._to_sweep.popleft()
                self._note_remains(swept, self._let_go.pop(swept, {}))

    def _note_remains(self, name: Hashable, references: Mapping[int, ref[Item]]) -> None:
        if alive := {place: weak for place, weak in references.items() if weak() is not None}:
            self._let_go[name] = alive
            self._to_sweep.append(name)
