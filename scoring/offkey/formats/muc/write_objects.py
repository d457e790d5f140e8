"""Writing template objects."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from offkey.files.line_editor import LineEditor
from offkey.formats.changes import Change, fresh_ids
from offkey.formats.muc.template_lines import Name, WrittenObject, WrittenSlot, written_objects
from offkey.model import Annotation, OffkeyError
from offkey.model.schemes.muc_settings import STRING, Settings
from offkey.model.schemes.muc_slots import slots_of

_INDENT = "    "
_LABEL = re.compile(r"[A-Za-z]\w*")
_NEEDS_NO_QUOTES = re.compile(r"\w[\w .-]*\w")


def edit_objects(editor: LineEditor, file: str, settings: Settings, pending: dict[str, Change], is_last: bool) -> None:
    """Takes the documents of this file out of `pending`. Those that are left are appended to the last file."""
    documents = defaultdict(list)
    for each in written_objects(editor.lines, file, []):
        documents[each.name.document].append(each)
    for name in [name for name in pending if name in documents or is_last]:
        _Document(editor, settings, pending.pop(name)).write(documents.get(name, ()))


class _Document:
    def __init__(self, editor: LineEditor, settings: Settings, change: Change) -> None:
        self._editor = editor
        self._settings = settings
        self._change = change
        self._names = _names(change)

    def write(self, objects: Sequence[WrittenObject]) -> None:
        unwritten = {_name(old): (old, new) for old, new in self._change.results.items()}
        changed = {name for name, (old, new) in unwritten.items() if new is not old}
        for written in objects:
            # An object that was defined twice is written once.
            _, new = unwritten.pop(written.name, (None, None))
            if written.name in changed and not (new and self._is_as_written(new, written)):
                for number in written.lines:
                    self._editor.replace(number, None)
                self._editor.insert(written.line, self._lines(new, written) if new else ())
        undefined = [new for old, new in unwritten.values() if new and new is not old]
        end = objects[-1].lines[-1] if objects else len(self._editor.lines)
        self._editor.insert(end, [line for new in (*undefined, *self._change.added) for line in self._lines(new)])

    def _slots(self, new: Annotation) -> dict[str, WrittenSlot]:
        return {
            label: WrittenSlot(
                [],
                slot.optional,
                [
                    [fill if isinstance(fill, str) else self._names[fill] for fill in fills]
                    for fills in slot.alternatives
                ],
            )
            for label, slot in slots_of(new).items()
        }

    def _is_as_written(self, new: Annotation, written: WrittenObject) -> bool:
        return self._names[new] == written.name and list(self._slots(new).items()) == list(written.slots.items())

    def _lines(self, new: Annotation, written: WrittenObject | None = None) -> Iterator[str]:
        slots = self._slots(new)
        for label in (new.label, *slots):
            if not _LABEL.fullmatch(label):
                raise OffkeyError(f"“{label}” cannot name a class or a slot. Correct it again.", document=new.document)
        owner = self._settings.by_label.get(new.label)
        unquoted = {slot.label for slot in owner.slots if slot.holds != STRING} if owner else set()
        yield f"{self._names[new]} :="
        for label, slot in slots.items():
            before = written.slots.get(label) if written else None
            if written and before and before == slot and written.line not in before.lines:
                yield from (self._editor.lines[number - 1] for number in before.lines)
            else:
                yield from _slot_lines(label, slot, label in unquoted)


def _name(annotation: Annotation) -> Name:
    return Name(annotation.label, annotation.document, annotation.id)


def _names(change: Change) -> Mapping[Annotation, Name]:
    names = {new: _name(old) for old, new in change.results.items() if new and new.label == old.label}
    taken = {
        label: {old.id for old in change.results if old.label == label}
        for label in {new.label for new in (*change.results.values(), *change.added) if new}
    }
    for new in (*change.results.values(), *change.added):
        if new and new not in names:
            taken[new.label].add(number := next(fresh_ids(taken[new.label])))
            names[new] = Name(new.label, new.document, number)
    return names


def _slot_lines(label: str, slot: WrittenSlot, may_be_bare: bool) -> Iterator[str]:
    def spelt(fill: str | Name) -> str:
        return (
            str(fill) if isinstance(fill, Name) or (may_be_bare and _NEEDS_NO_QUOTES.fullmatch(fill)) else f'"{fill}"'
        )

    lead = f"{_INDENT}{label}: "
    for number, fills in enumerate(slot.alternatives):
        mark = "/ " if number or slot.optional else ""
        for fill in list(map(spelt, fills)) or [""]:
            yield f"{lead}{mark}{fill}".rstrip()
            lead, mark = " " * len(lead), " " * len(mark)
