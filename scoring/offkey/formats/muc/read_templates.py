"""Reading TE and ST files."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from offkey.files import limits
from offkey.formats.muc.search import Search
from offkey.formats.muc.template_lines import Name, WrittenObject, WrittenSlot, written_objects
from offkey.model import Annotation, Code, OffkeyError, Problem
from offkey.model.schemes.muc_settings import Settings
from offkey.model.schemes.muc_slots import Fill, Slot, TemplateObject, fields_of
from offkey.model.wording import listed

# Every pair of objects, and of fills, is compared. Real documents have a few dozen.
MOST_OBJECTS, MOST_FILLS = 500, 5_000

_ADVICE = "If it belongs to the task, give a slot file with --config."


def read_templates(
    lines: Sequence[str], file: str, settings: Settings, search: Search, is_key: bool, problems: list[Problem]
) -> dict[str, list[Annotation]]:
    """Each document's objects in file order, then those that are only pointed to. An object's id is its number."""
    builder = _Builder(file, settings, search, is_key, problems)
    documents: dict[str, dict[Name, WrittenObject]] = {}
    for document, objects in groupby(written_objects(lines, file, problems), lambda each: each.name.document):
        for index, each in enumerate(objects):
            if index == 0 and document in documents:
                message = "This document began earlier. Both parts are scored, but the MUC scorer keeps only the later."
                builder.report(Code.DOUBTFUL_VALUE, message, each.name, each.line)
            first = documents.setdefault(document, {}).setdefault(each.name, each)
            if first is not each:
                message = f"{each.name} was defined on line {first.line} already. This one is skipped."
                builder.report(Code.FAULTY_LINE, message, each.name, each.line)
    return {document: builder.build(objects) for document, objects in documents.items()}


class _Builder:
    def __init__(self, file: str, settings: Settings, search: Search, is_key: bool, problems: list[Problem]) -> None:
        self._file = file
        self._search = search
        self._is_key = is_key
        self._problems = problems
        self._slot_labels = {each.label: [slot.label for slot in each.slots] for each in settings.classes}
        self._unknown: set[tuple[str, ...]] = set()
        self._written: Mapping[Name, WrittenObject] = {}
        self._built: dict[Name, Annotation] = {}
        self._depths: dict[Annotation, int] = {}

    def build(self, written: Mapping[Name, WrittenObject]) -> list[Annotation]:
        self._written, self._built, self._depths = written, {}, {}
        objects = list(dict.fromkeys([*(self._object(name, ()) for name in written), *self._built.values()]))
        if len(objects) > MOST_OBJECTS or sum(len(each.fields) for each in objects) > MOST_FILLS:
            message = f"This document has more than {MOST_OBJECTS} objects or {MOST_FILLS:,} fills, which is the limit."
            advice = "Does each object's name have its own document's number?"
            raise OffkeyError(f"{message} {advice}", self._file, objects[0].line, objects[0].document)
        return objects

    def report(self, code: Code, message: str, name: Name, line: int) -> None:
        self._problems.append(code.problem(message, self._file, line, name.document))

    def _object(self, name: Name, above: tuple[Name, ...]) -> Annotation:
        if name not in self._built:
            written = self._written[name]
            self._check(written)
            slots = {label: self._slot(slot, (*above, name)) for label, slot in written.slots.items()}
            self._add(name, written.line, slots)
        return self._built[name]

    def _add(self, name: Name, line: int, slots: Mapping[str, Slot]) -> None:
        targets = [target for slot in slots.values() for target in slot.targets]
        words = self._search.title(name.label, slots)
        label, document, number = name
        self._built[name] = built = TemplateObject(
            document,
            label,
            (),
            fields_of(slots),
            id=number,
            file=self._file,
            line=line,
            text=words,
            locate=self._search,
        )
        self._depths[built] = 1 + max((self._depths[target] for target in targets), default=0)

    def _slot(self, written: WrittenSlot, above: tuple[Name, ...]) -> Slot:
        line = written.lines[0]
        if not self._is_key and (written.optional or written.alternatives[1:]):
            message = "Only a key may use “/”. In a response, the fills of later alternatives are not scored."
            self.report(Code.DOUBTFUL_VALUE, message, above[-1], line)
        lists = (
            tuple(fill if isinstance(fill, str) else self._target(fill, above, line) for fill in fills)
            for fills in written.alternatives
        )
        return Slot(tuple(lists), written.optional)

    def _target(self, name: Name, above: tuple[Name, ...], line: int) -> Fill:
        if name.document != above[-1].document:
            fault = "belongs to another document"
        elif name in above:
            fault = "leads back to this object"
        elif name not in self._written:
            if name not in self._built:
                self.report(Code.DOUBTFUL_VALUE, f"{name} is never defined, so it is scored as empty.", name, line)
                self._add(name, line, {})
            return self._built[name]
        elif len(above) < limits.LINK_DEPTH and self._depths[self._object(name, above)] < limits.LINK_DEPTH:
            return self._built[name]
        else:
            fault = f"makes a chain of more than {limits.LINK_DEPTH} pointers, which is the limit"
        self.report(Code.FAULTY_LINE, f"{name} {fault}, so this pointer cannot be correct.", above[-1], line)
        return str(name)

    def _check(self, written: WrittenObject) -> None:
        name = written.name
        known = self._slot_labels.get(name.label)
        if known is None:
            message = f"The class {name.label} is not known, so its objects are not scored. {_ADVICE}"
            self._report_once((name.label,), message, name, written.line)
            return
        if not written.slots:
            self.report(Code.DOUBTFUL_VALUE, f"{name} has no slots, and is scored as empty.", name, written.line)
        for label, slot in written.slots.items():
            if label not in known:
                message = f"{name.label} has {listed(known, 9)}, but no slot {label}, which is not scored. {_ADVICE}"
                self._report_once((name.label, label), message, name, slot.lines[0])

    def _report_once(self, what: tuple[str, ...], message: str, name: Name, line: int) -> None:
        if what not in self._unknown:
            self._unknown.add(what)
            self.report(Code.UNKNOWN_SLOT, message, name, line)
