"""What the text view is asked to show."""

from collections.abc import Callable, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from offkey.model import Annotation, Judgment, Span
from offkey_gui.panes.text.marks import Column, Mark


class Scene(NamedTuple):
    columns: Sequence[Column] = ()
    selected: Judgment | None = None
    related: frozenset[Annotation] = frozenset()
    is_listed: Callable[[Judgment], bool] = lambda judgment: True
    """Listed judgments get a lane, a label and their arrows. The rest are only tinted, and take no room."""
    span_label: Callable[[Annotation, Span], str] = lambda annotation, span: annotation.label
    written_offset: Callable[[int], int] = lambda offset: offset
    supporting_roles: Mapping[str, str] = MappingProxyType({})
    signs: Callable[[Judgment], str] = lambda judgment: ""
    """What follows a label, to show that there is a verdict or a note."""
    describe: Callable[[Mark], str] = lambda mark: mark.annotation.label

    @property
    def has_arrows(self) -> bool:
        return any(column.of for column in self.columns)

    @property
    def ends(self) -> list[Span]:
        """Of the selected judgment's arrows."""
        marks = (mark for column in self.columns if self.selected for mark in column.of.get(self.selected, ()))
        return list(dict.fromkeys(end for mark in marks for arrow in mark.arrows for end in arrow[1:]))
