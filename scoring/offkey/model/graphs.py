"""Small algorithms on graphs."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


class Partition:
    """Numbers in sets that can be joined. Each set is known by its leader."""

    def __init__(self) -> None:
        self.leaders: dict[int, int] = {}
        """Holds only the numbers that were ever joined."""

    def of(self, member: int) -> int:
        leaders = self.leaders
        while leaders.get(member, member) != member:
            leaders[member] = leaders[leaders[member]]
            member = leaders[member]
        return member

    def join(self, first: int, second: int) -> None:
        """The second's leader leads both."""
        leader = self.of(second)
        self.leaders[self.of(first)] = self.leaders[leader] = leader


def successors_first(successors: Mapping[Node, Iterable[Node]]) -> Iterator[Node]:
    """The mapping's keys, each after all that it leads to, as far as cycles allow."""
    seen = set()
    stack = [(node, False) for node in successors]
    while stack:
        node, is_expanded = stack.pop()
        if is_expanded:
            yield node
        elif node not in seen and node in successors:
            seen.add(node)
            stack += [(node, True), *((successor, False) for successor in successors[node])]
