"""The scorer's three configuration files: the main one, the slot file and the map file."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias

from offkey.files.source import file_at
from offkey.files.text import split_lines
from offkey.model import Code, OffkeyError, Problem
from offkey.model.schemes.muc import Kind
from offkey.model.schemes.muc_settings import DEFAULTS, ObjectType, Settings, SlotType, WordLists
from offkey.model.wording import listed

_TASKS = {"named_entity": Kind.NE, "coreference": Kind.CO, "template_element": Kind.TE, "scenario_template": Kind.ST}
_FILES = ("key", "response", "slot", "map", "score", "map_history", "report", "text")
_MAIN_OPTIONS = {"scoring_task", "scoring_method", "muc_base_directory", *WordLists._fields}.union(
    f"{name}_file" for name in _FILES
)
_MAP_OPTIONS = {"scored_slots", "unscored_slots", "map_order", "map_weights"}
_WORD = re.compile(r'"([^"]*)"|“([^”]*)”|(#.*)|(\S+)')
_WORD_OR_BRACKET = re.compile(r'"([^"]*)"|“([^”]*)”|(#.*)|([()]|[^\s()]+)')
_DEEPEST = 8


class _Word(NamedTuple):
    text: str
    file: str
    line: int

    def fault(self, message: str) -> OffkeyError:
        return OffkeyError(message, self.file, self.line)


_Item: TypeAlias = "_Word | list[_Item]"


class Configuration:
    def __init__(self, path: str, *, search_upwards: bool = True) -> None:
        """The scorer takes paths from the working folder. `search_upwards` also tries the file's, and upwards."""
        self.path = path
        self.problems: list[Problem] = []
        self._folders = [Path(), *Path(path).absolute().parents] if search_upwards else [Path()]
        self._options = self._read_options(path, _WORD, _MAIN_OPTIONS)
        if not self._options.keys() & _MAIN_OPTIONS:
            raise OffkeyError("This is not a main configuration, which has lines such as “:scoring_task …”.", path)

    @property
    def kind(self) -> Kind | None:
        for word in self._options.get("scoring_task", ())[:1]:
            if word.text.lower() not in _TASKS:
                raise word.fault(f":scoring_task is “{word.text}”, but must be one of {', '.join(_TASKS)}.")
            return _TASKS[word.text.lower()]
        return None

    def file(self, option: str) -> Path | None:
        name = " ".join(self._values(option))
        if not name:
            return None
        if "\0" in (written := " ".join(self._values("muc_base_directory")) + name):
            raise self._options[option][0].fault(f":{option} is not the name of a file.")
        candidates = [folder / written for folder in self._folders]
        return next((each for each in candidates if each.exists()), candidates[0])

    def settings(self, kind: Kind) -> Settings:
        """Word lists are empty unless it gives them. Without a slot file or a map file, the defaults stand in."""
        settings = DEFAULTS[kind]._replace(words=WordLists(*map(self._values, WordLists._fields)))
        if slot_file := self.file("slot_file"):
            classes = tuple(_object_type(item) for item in _nested(list(_words(str(slot_file), _WORD_OR_BRACKET))))
            if not classes:
                raise OffkeyError("The slot file defines no class.", str(slot_file))
            settings = settings._replace(classes=classes, map_order=tuple(each.name for each in reversed(classes)))
        if map_file := self.file("map_file"):
            settings = _mapped(settings, self._read_options(str(map_file), _WORD_OR_BRACKET, _MAP_OPTIONS))
        return settings

    def _values(self, option: str) -> tuple[str, ...]:
        return tuple(word.text for word in self._options.get(option, ()))

    def _read_options(self, path: str, pattern: re.Pattern[str], known: set[str]) -> dict[str, list[_Word]]:
        options: dict[str, list[_Word]] = {}
        values: list[_Word] | None = None
        line = 0
        for word in _words(path, pattern):
            if word.line != line and re.fullmatch(r":\w+", word.text):
                name = word.text[1:].lower()
                values = options[name] = []
                if name not in known:
                    self.problems.append(
                        Code.DOUBTFUL_VALUE.problem(f"{word.text} is not known, so ignored.", *word[1:])
                    )
            elif values is None:
                raise word.fault("A configuration starts with an option, such as “:scoring_task named_entity”.")
            else:
                values.append(word)
            line = word.line
        return options


def _words(path: str, pattern: re.Pattern[str]) -> Iterator[_Word]:
    for number, line in enumerate(split_lines(file_at(path).text()), 1):
        for quoted, curly, comment, bare in pattern.findall(line):
            if not comment:
                yield _Word(quoted or curly or bare, path, number)


def _nested(words: Sequence[_Word]) -> list[_Item]:
    """Each list starts with its opening bracket, so that even an empty one has a line to report."""
    stack: list[list[_Item]] = [[]]
    for word in words:
        if word.text == "(":
            if len(stack) > _DEEPEST:
                raise word.fault("Too many brackets are open here. Close those above.")
            stack.append([word])
            stack[-2].append(stack[-1])
        elif word.text != ")":
            stack[-1].append(word)
        elif len(stack) == 1:
            raise word.fault("This “)” closes nothing.")
        else:
            stack.pop()
    if len(stack) > 1:
        raise _start(stack[-1]).fault("This “(” is never closed.")
    return stack[0]


def _start(item: _Item) -> _Word:
    return item if isinstance(item, _Word) else _start(item[0])


def _parts(item: _Item, words: int, shape: str) -> tuple[list[_Word], list[_Item]]:
    """The words that a list must start with, and the rest of it."""
    leading = [each for each in item[1 : words + 1] if isinstance(each, _Word)] if isinstance(item, list) else []
    if isinstance(item, _Word) or len(leading) < words:
        raise _start(item).fault(f"{shape} is expected here.")
    return leading, item[words + 1 :]


def _object_type(item: _Item) -> ObjectType:
    (name, label), rest = _parts(item, 2, "(name LABEL (slot …) …)")
    slots = (_parts(each, 3, "(name LABEL type)")[0] for each in rest)
    return ObjectType(
        name.text.lower(),
        label.text.upper(),
        tuple(SlotType(a.text.lower(), b.text.upper().rstrip(":"), c.text.lower()) for a, b, c in slots),
    )


def _known(word: _Word, names: Sequence[str]) -> str:
    if word.text.lower() not in names:
        raise word.fault(f"“{word.text}” is not in the slot file, which here has {listed(names, 10)}.")
    return word.text.lower()


def _number(word: _Word) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", word.text):
        raise word.fault(f"A whole number is expected, not “{word.text}”.")
    return int(word.text)


def _mapped(settings: Settings, options: Mapping[str, Sequence[_Word]]) -> Settings:
    slot_names = {each.name: [slot.name for slot in each.slots] for each in settings.classes}
    names = list(slot_names)

    def slots_listed(option: str) -> set[tuple[str, str]]:
        found = set()
        for item in _nested(options.get(option, ())):
            (owner,), slots = _parts(item, 1, "(class slot …)")
            name = _known(owner, names)
            found |= {(name, _known(_start(slot), slot_names[name])) for slot in slots}
        return found

    scores_all = [word.text.lower() for word in options.get("scored_slots", ())] in ([], ["all"])
    scored = None if scores_all else slots_listed("scored_slots")
    unscored = slots_listed("unscored_slots")
    thresholds, weights = {}, {}
    for item in _nested(options.get("map_weights", ())):
        (owner, threshold), rest = _parts(item, 2, "(class threshold (slot weight) …)")
        name = _known(owner, names)
        thresholds[name] = _number(threshold)
        for slot, weight in (_parts(each, 2, "(slot weight)")[0] for each in rest):
            weights[name, _known(slot, slot_names[name])] = _number(weight)

    def slot_type(name: str, slot: SlotType) -> SlotType:
        place = name, slot.name
        is_scored = place not in unscored and (scored is None or place in scored)
        return slot._replace(scored=is_scored, weight=weights.get(place, 0))

    classes = tuple(
        each._replace(
            slots=tuple(slot_type(each.name, slot) for slot in each.slots), threshold=thresholds.get(each.name, 0)
        )
        for each in settings.classes
    )
    order = [_known(word, names) for word in options.get("map_order", ())]
    return settings._replace(classes=classes, map_order=tuple(dict.fromkeys([*order, *settings.map_order])))
