"""How a verdict changes a key: all that a campaign has to say to get adjudication.

The default suits a key that is a plain list of annotations. A campaign whose key is something else subclasses
`VerdictPolicy` and gives its Rules a `policy`. Storage, links, what-if scores and exports are not its concern.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from types import MappingProxyType
from typing import NamedTuple, Protocol, runtime_checkable

from offkey.model import WHOLE, Annotation, Edits, Field, Judgment, Rules, Scope, ScoredRun
from offkey.model.annotation import digest, values_said
from offkey.model.vocabulary import LabelRule

NO_EDITS = Edits(MappingProxyType({}))


class Verdict(StrEnum):
    KEY_RIGHT = "key-right"
    RUN_RIGHT = "run-right"
    BOTH = "both"
    """Either is acceptable."""
    NEITHER = "neither"
    """Also for a hit that is wrong on both sides, and for what both missed."""
    UNSURE = "unsure"


class Choice(NamedTuple):
    value: str
    """Kept in the review file, so a code or a number rather than words of the source."""
    title: str = ""
    """Only shown, so it may quote the source."""


class Question(NamedTuple):
    """Something that a verdict must also say, such as an equivalence class."""

    name: str
    """As in `review set --field NAME=VALUE`."""
    title: str
    choices: tuple[Choice, ...] = ()
    default: str | None = None
    """What is taken when nobody is asked, as with a verdict on many judgments. With None, an answer must be given."""
    is_open: bool = False
    """Whether an answer that is not among the choices will do."""


class Ruling(NamedTuple):
    """A verdict, with the annotations of the judgment that it was given on. For what both missed there are none."""

    unit: str
    verdict: Verdict
    key: tuple[Annotation, ...]
    run: tuple[Annotation, ...]
    corrected: Annotation | None = None
    """With `neither`, what is right instead, if anything is: the first annotation with the reviewer's changes."""
    answers: Mapping[str, str] = MappingProxyType({})
    """By the name of each question. One may be lacking, if the verdict was given under another measure."""
    scope: Scope = WHOLE
    earlier: Mapping[Annotation, Annotation | None] = MappingProxyType({})
    """What the rulings before it have made of the key's annotations."""
    edits: Edits | None = None
    """What it does, where a request spells that out and no policy need be asked."""

    def base(self, annotation: Annotation) -> Annotation:
        """One of the key's, to make this ruling's changes in. What it did not judge stays as others have left it."""
        return annotation if self.scope == WHOLE else self.earlier.get(annotation) or annotation


class VerdictPolicy:
    task_name = ""
    """For the name of a file of requests, such as the NE of `MySite-NE-adjudication.13oct`. Else the campaign's."""
    site = ""
    """Its MySite. Else the first run's name."""
    holds_alternatives = False
    """Whether the verdict `both` changes the key."""
    takes_corrections = True
    """Whether a reviewer may change a span, label or field freely, and add what both sides missed."""
    labels: Mapping[str, LabelRule] = MappingProxyType({})
    """Those that the campaign defines, whether or not the key uses them."""

    def questions(self, judgment: Judgment, verdict: Verdict, run: ScoredRun) -> Sequence[Question]:
        """What to ask before this verdict is recorded. Never called for `unsure`."""
        return ()

    def amend(self, ruling: Ruling, key: Sequence[Annotation]) -> Edits:
        """What one ruling does to `key`, the unit's annotations as read. Never called for `unsure`.

        New annotations may be the run's own or copies of them, and may link to either side: the review then
        re-points the links, gives the first new one the links that led to `ruling.run`, and amends again for whatever
        they bring in. Where two rulings replace one annotation, the later wins.

        By default `both` changes nothing, as a plain list cannot hold alternatives.
        """
        if ruling.verdict not in (Verdict.RUN_RIGHT, Verdict.NEITHER):
            return NO_EDITS
        if ruling.scope.values and not ruling.corrected:
            return self._amend_values(ruling, key)
        given = next(iter(ruling.run), None) if ruling.verdict is Verdict.RUN_RIGHT else ruling.corrected
        if given is None:
            return replacing(ruling.unit, ruling.key, [])
        if not ruling.key:
            return Edits({}, [(ruling.unit, given if ruling.corrected else _within(ruling.scope, given))])
        scope = _difference(ruling.key[0], given) if ruling.corrected else ruling.scope
        # A measure may count as one what differs in other ways. Those all stay, and only repeats go.
        firsts: dict[str, Annotation] = {}
        replaced: dict[Annotation, Annotation | None] = {}
        for old in ruling.key:
            new = taking(ruling.base(old), given, scope)
            if firsts.setdefault(new.fingerprint, old) is not old:
                replaced[old] = None
            elif new is not old:
                replaced[old] = new
        return Edits(replaced)

    def group_of(self, annotation: Annotation) -> str | None:
        """A name that it shares with those that are judged together with it, wherever they stand."""
        return None

    def values_of(self, annotation: Annotation, field: str) -> list[str]:
        """Those that a measure may judge one by one."""
        return [value] if isinstance(value := annotation.get(field), str) else []

    def with_values(self, annotation: Annotation, field: str, values: Sequence[str]) -> Annotation:
        return replace(annotation, fields=with_field(annotation.fields, field, [(field, next(reversed(values), None))]))

    def _amend_values(self, ruling: Ruling, key: Sequence[Annotation]) -> Edits:
        (field,) = ruling.scope.fields or ()

        def judged(annotation: Annotation) -> list[str]:
            return [value for value in self.values_of(annotation, field) if digest(value) in ruling.scope.values]

        def changed(old: Annotation, added: Sequence[str] = ()) -> Annotation | None:
            base = ruling.earlier.get(old, old)
            if base is None:
                return None
            return self.with_values(
                base, field, [*(v for v in self.values_of(base, field) if v not in judged(base)), *added]
            )

        if ruling.key:
            is_agreed = ruling.verdict is Verdict.RUN_RIGHT and ruling.run
            return NO_EDITS if is_agreed else Edits({old: changed(old) for old in ruling.key})
        if ruling.verdict is Verdict.NEITHER:
            return NO_EDITS
        pairs = [
            (old, each) for each in ruling.run if (old := self.counterpart(each, key)) and ruling.earlier.get(old, old)
        ]
        if pairs:
            return Edits({old: changed(old, judged(each)) for old, each in pairs})
        first = ruling.run[0]
        return Edits({}, [(ruling.unit, self.with_values(_within(ruling.scope, first), field, judged(first)))])

    def completed(self, annotation: Annotation) -> Annotation:
        """One that was put together from a label, spans and fields, with whatever its reader would derive from them."""
        return annotation

    def placed(self, annotation: Annotation) -> Annotation:
        """A run's annotation where it lies in the key's text, if it was scored in a text of its own."""
        return annotation

    def counterpart(self, annotation: Annotation, key: Sequence[Annotation]) -> Annotation | None:
        """The key's version of a run's annotation that is linked to but not judged, such as the event of a link."""
        place = (annotation.document, annotation.label, annotation.spans)
        return next((each for each in key if each.spans and (each.document, each.label, each.spans) == place), None)

    def displaced(self, annotation: Annotation, key: Sequence[Annotation], cause: Ruling) -> Annotation | None:
        """The key's span that gives way to a run's, which is not judged but which an accepted annotation links to."""
        return None


@runtime_checkable
class HasPolicy(Protocol):
    @property
    def policy(self) -> VerdictPolicy: ...


def policy_of(rules: Rules) -> VerdictPolicy:
    return rules.policy if isinstance(rules, HasPolicy) else VerdictPolicy()


def taking(old: Annotation, given: Annotation, scope: Scope) -> Annotation:
    """`old`, with what `given` says otherwise within the scope."""
    new = old
    if scope.place and given.spans != old.spans:
        new = replace(new, document=given.document, spans=given.spans, written=None, text=given.text, file=given.file)
    elif scope.place and None not in (given.text, old.text) and given.text != old.text:
        new = replace(new, text=given.text)
    if scope.label and given.label != old.label:
        new = replace(new, label=given.label)
    fields = old.fields
    ours, theirs = dict(old.fields), dict(given.fields)
    for name in filter(scope.covers, ours | theirs):
        # An empty field and an absent one differ only for a measure of that field, or under another label.
        is_absent = (name in ours) != (name in theirs) and (scope.fields is not None or new.label != old.label)
        if is_absent or values_said(old, name) != values_said(given, name):
            fields = with_field(fields, name, [field for field in given.fields if field[0] == name])
    return new if fields == old.fields else replace(new, fields=fields)


def with_field(fields: tuple[Field, ...], name: str, new: Sequence[Field]) -> tuple[Field, ...]:
    position = next((index for index, field in enumerate(fields) if field[0] == name), len(fields))
    return (*fields[:position], *new, *(field for field in fields[position:] if field[0] != name))


def _within(scope: Scope, annotation: Annotation) -> Annotation:
    """What nobody judged does not become gold. Its fields stay, empty, for someone to fill in."""
    fields = tuple((name, value if scope.covers(name) else None) for name, value in annotation.fields)
    return (
        annotation if fields == annotation.fields else replace(annotation, fields=fields, written=None, confidence=None)
    )


def _difference(old: Annotation, corrected: Annotation) -> Scope:
    names = dict(old.fields) | dict(corrected.fields)
    fields = tuple(name for name in names if old.values(name) != corrected.values(name))
    return Scope(old.spans != corrected.spans, old.label != corrected.label, fields)


def replacing(unit: str, old: Sequence[Annotation], new: Sequence[Annotation]) -> Edits:
    """The new take the places of the old, one for one. What is left over is removed or added."""
    replaced: dict[Annotation, Annotation | None] = dict.fromkeys(old)
    replaced.update(zip(old, new, strict=False))
    return Edits(replaced, [(unit, annotation) for annotation in new[len(old) :]])
