"""A judgment in plain words."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from offkey.analysis.roots import Dependencies
from offkey.measures.straddles import MERGED
from offkey.model import (
    Annotation,
    Cause,
    Explanation,
    Judgment,
    Mention,
    Outcome,
    Part,
    Phrase,
    ScoredRun,
    Table,
    total,
)
from offkey.model.explanation import plain
from offkey.model.statement import Speaker
from offkey.model.wording import amount, counted, listed
from offkey.offsets.snippets import quoted

_MOST_MENTIONS = 6
_NONE = "(none)"


def explain(run: ScoredRun, judgment: Judgment, dependencies: Dependencies | None = None) -> list[Explanation]:
    """The general account first, then whatever the campaign adds."""
    if run.rules.has_own_account:
        return list(run.rules.explain(judgment, run))
    account = _Account(run, judgment, dependencies or Dependencies(run.judgments(judgment.unit)))
    own = (run.measure.explain and run.measure.explain(judgment, run)) or Explanation()
    opening = own.paragraphs or [account.summary()]
    paragraphs = [*opening, *account.straddle(), *account.origins(), *account.cost(), *account.twins()]
    table = own.table or (None if run.rules.tabulates_fields else account.table())
    return [Explanation(own.title or account.title(), tuple(paragraphs), table), *run.rules.explain(judgment, run)]


def as_text(run: ScoredRun, judgment: Judgment) -> str:
    """For pasting into a message."""
    lines = [" · ".join(filter(None, [judgment.unit, judgment.outcome, judgment.code, judgment.reason]))]
    for explanation in explain(run, judgment):
        lines += filter(None, [explanation.title, *map(plain, explanation.paragraphs)])
        if table := explanation.table:
            lines += ["\t".join(table.header), *("\t".join(map(plain, row)) for row in table.rows)]
    return "\n".join(lines)


def mention(run: ScoredRun, annotation: Annotation) -> Mention:
    return Speaker(run).mention(annotation)


def joined(items: Sequence[str | Mention], last: str = " and ") -> Phrase:
    shown = [*items[:_MOST_MENTIONS], f"{len(items) - _MOST_MENTIONS:,} more"] if items[_MOST_MENTIONS:] else items
    gaps = ["", *[", "] * (len(shown) - 2), last]
    return tuple(piece for gap, item in zip(gaps, shown, strict=False) for piece in (gap, item) if piece)


class _Account:
    def __init__(self, run: ScoredRun, judgment: Judgment, dependencies: Dependencies) -> None:
        self._run = run
        self._judgment = judgment
        self._dependencies = dependencies

    def title(self) -> str:
        judgment, speaker = self._judgment, Speaker(self._run)
        is_contrast = judgment.differs and judgment.key and judgment.run
        return str(speaker.judgment(judgment)) if is_contrast else speaker.brief(*judgment.key or judgment.run)

    def summary(self) -> Phrase:
        judgment = self._judgment
        if judgment in self._dependencies.straddles and not (judgment.key and judgment.run):
            having, lacking = ("key", "run") if judgment.key else ("run", "key")
            return (f"The {having} says this, and the {lacking} has it only as part of a longer span.",)
        if judgment.cause == Cause.MISSED:
            return ("The key says this, and the run missed it.",)
        if judgment.cause == Cause.SPURIOUS:
            return ("The run says this, and the key does not.",)
        if judgment.key and judgment.run and judgment.cause in tuple(Cause):
            return tuple(chain.from_iterable(self._differences(judgment.key[0], judgment.run[0])))
        if judgment.reason:
            verdict = "Correct: " if judgment.outcome is Outcome.TP else ""
            sentence = verdict + judgment.reason
            is_turned = (
                judgment.key and judgment.run and self._run.rules.notation.is_turned(judgment.key[0], judgment.run[0])
            )
            turned = ", which writes it the other way round" if is_turned and judgment.differs else ""
            return (f"{sentence[0].upper()}{sentence[1:]}{turned}.",)
        return ("Key and run agree." if judgment.outcome is Outcome.TP else "This is not scored.",)

    def _differences(self, key: Annotation, run: Annotation) -> Iterator[Phrase]:
        cause = self._judgment.cause
        if cause == Cause.LABEL:
            opening = "The span agrees, but the" if key.anchors == run.anchors else "The"
            yield (f"{opening} key's label is {key.label} and the run's is {run.label}. ",)
        elif cause != Cause.BOUNDARY:
            yield ("The span and label agree. " if key.spans else "The label agrees. ",)
        if cause in (Cause.LABEL, Cause.BOUNDARY) and key.spans != run.spans:
            yield (self._boundary(key, run),)
        # Different labels have different fields, and listing those would bury the point.
        for part in self._judgment.parts if cause != Cause.LABEL else ():
            if not part.agrees:
                yield self._part(part)

    def _boundary(self, key: Annotation, run: Annotation) -> str:
        words = f"the key has {self._quoted(key)} and the run {self._quoted(run)}. "
        if len(key.spans) != 1 or len(run.spans) != 1:
            return f"The pieces differ: {words}"
        (ours,), (theirs,) = key.spans, run.spans
        shifts = [
            f"{edge} {counted(abs(shift), 'character')} {'late' if shift > 0 else 'early'}"
            for edge, shift in (("starts", theirs.start - ours.start), ("ends", theirs.end - ours.end))
            if shift
        ]
        moved = f"The run's span {listed(shifts)}"
        return f"{moved}: {words}" if self._run.text(key.document) is not None else f"{moved}. "

    def _part(self, part: Part) -> Phrase:
        ours, theirs = (self._values(values, quote=True) for values in (part.key, part.run))
        if part.inherited:
            return (f"Both link {part.name} to ", *ours, ", but they differ on that annotation. ")
        if part.key and part.run:
            return (f"{part.name} is ", *ours, " in the key, but ", *theirs, " in the run. ")
        having, lacking = ("key", "run") if part.key else ("run", "key")
        if isinstance((part.key or part.run)[0], Annotation):
            return (f"The {having} links {part.name} to ", *(ours or theirs), f"; the {lacking} does not. ")
        return (f"The {having} gives {part.name} as ", *(ours or theirs), f"; the {lacking} gives none. ")

    def straddle(self) -> Iterator[Phrase]:
        if found := self._dependencies.straddles.get(self._judgment):
            whole, pieces = mention(self._run, found.whole), [mention(self._run, each) for each in found.pieces]
            if found.kind == MERGED:
                yield ("The run's ", whole, " merges the key's ", *joined(pieces), ".")
            else:
                yield ("The run splits the key's ", whole, " into ", *joined(pieces), ".")

    def origins(self) -> Iterator[Phrase]:
        judgment = self._judgment
        for root in self._dependencies.roots(judgment)[:_MOST_MENTIONS]:
            lost = [root, *self._dependencies.dependants(root)]
            cost = f"It costs {counted(len(lost), 'judgment')} in all: {_errors(lost)}."
            yield ("The root difference is ", mention(self._run, root.first), f": {root.reason}. {cost}")
        if judgment.outcome in (Outcome.FP, Outcome.FN) and (linked := self._dependencies.linked_differences(judgment)):
            yield ("It links to ", *self._mentions(linked), f", which {'is' if len(linked) == 1 else 'are'} wrong too.")

    def cost(self) -> Iterator[Phrase]:
        if dependants := self._dependencies.dependants(self._judgment):
            lost = [self._judgment, *dependants]
            cost = f" count as wrong, so it costs {counted(len(lost), 'judgment')}: {_errors(lost)}."
            yield ("This one difference also makes ", *self._mentions(dependants), cost)

    def twins(self) -> Iterator[Phrase]:
        for side, annotations in (("key", self._judgment.key), ("run", self._judgment.run)):
            if len(annotations) > 1 and len({annotation.fingerprint for annotation in annotations}) == 1:
                yield (f"The {side} says this {len(annotations):,} times, and it counts once.",)

    def table(self) -> Table:
        judgment = self._judgment
        sides = {name: side[0] for name, side in (("Key", judgment.key), ("Run", judgment.run)) if side}
        shown = list(sides.values())
        noun = self._run.rules.label_noun.capitalize()
        rows: list[tuple[str, list[Phrase]]] = [(noun, [(each.label,) for each in shown])]
        if any(each.anchors for each in shown):
            rows.append(("Offsets", [(each.offsets or _NONE,) for each in shown]))
        variety = len({each.label for each in shown}), len({each.anchors for each in shown})
        stressed = {index for index, number in enumerate(variety) if judgment.differs and number > 1}
        differing = {part.name for part in judgment.parts if not part.agrees}
        for name in dict.fromkeys(name for each in shown for name, value in each.fields if value is not None):
            if name in differing:
                stressed.add(len(rows))
            rows.append((name, [self._values(each.values(name)) or (_NONE,) for each in shown]))
        if any(each.confidence is not None for each in shown):
            rows.append(
                ("Confidence", [("" if each.confidence is None else f"{each.confidence:g}",) for each in shown])
            )
        return Table(("", *sides), tuple(((name,), *cells) for name, cells in rows), frozenset(stressed))

    def _values(self, values: Iterable[str | Annotation], quote: bool = False) -> Phrase:
        pattern = "“{}”" if quote else "{}"
        return joined([pattern.format(v) if isinstance(v, str) else mention(self._run, v) for v in values], ", ")

    def _mentions(self, judgments: Sequence[Judgment]) -> Phrase:
        return joined([mention(self._run, judgment.first) for judgment in judgments])

    def _quoted(self, annotation: Annotation, longest: int = 40) -> str:
        return quoted(annotation, self._run.text(annotation.document), longest)


def _errors(judgments: Iterable[Judgment]) -> str:
    counts = total(judgment.counts for judgment in judgments)
    return f"{amount(counts.fp)} FP and {amount(counts.fn)} FN"
