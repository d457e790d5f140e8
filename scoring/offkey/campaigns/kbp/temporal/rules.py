"""The rules of temporal slot filling."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Literal

from offkey.campaigns.kbp.citing import CitingNotation, CitingRules
from offkey.formats.kbp.annotations import Annotator
from offkey.formats.kbp.queries import Query
from offkey.measures.slots.dates import calendar_date, dates_of, is_consistent, shares, tuple_score
from offkey.measures.verdicts import NO_EDITS, Ruling, Verdict, VerdictPolicy, replacing
from offkey.model import (
    NOTHING,
    Annotation,
    Code,
    Counts,
    Edits,
    Explanation,
    Judgment,
    Measure,
    Outcome,
    Problem,
    ScoredRun,
    Scores,
    Side,
    Span,
    Table,
    precision_recall,
    ratio,
)
from offkey.model.notation import Term
from offkey.model.schemes.kbp import CONSTRAINTS, DATE, FILLER, NIL, Dates, Kind, parse_date
from offkey.model.timeline import Bar, Interval, whole_day
from offkey.model.wording import counted, listed

_MEANING = "The relation began between T1 and T2, and ended between T3 and T4."
_BROKEN = "the key's dates contradict each other"
_UNANSWERED = "the key has no answer"


def _with_mean(counts: Counts) -> Scores:
    return {**precision_recall(counts), "mean": ratio(counts.key_hits, counts.key)}


class _WholeTuples(VerdictPolicy):
    """A judgment is about up to four lines at once, so a verdict takes or drops them together."""

    task_name = "TSF"
    takes_corrections = False

    def amend(self, ruling: Ruling, key: Sequence[Annotation]) -> Edits:
        if ruling.verdict is Verdict.RUN_RIGHT:
            return replacing(ruling.unit, ruling.key, ruling.run)
        return replacing(ruling.unit, ruling.key, ()) if ruling.verdict is Verdict.NEITHER else NO_EDITS


class _TupleNotation(CitingNotation):
    def tag(self, annotation: Annotation, span: Span, run: ScoredRun) -> str:
        if span.role == DATE:
            return f"{annotation.get('constraint')} {annotation.get('date')}"
        return annotation.label if span.role == FILLER else span.role

    def terms(self, held: Sequence[Annotation], run: ScoredRun) -> list[Term]:
        first = held[0]
        known = self.rules.queries.get(str(first.get("query")))
        given = (
            (known.filler,) if known and known.filler else tuple(each for each in first.values("filler") if each != NIL)
        )
        dates = {each.get("constraint"): each.values("date") for each in held}
        return [
            *self.question(first),
            Term("filler", given, "gloss", ": "),
            Term(NIL, (NIL,) if first.get("constraint") == NIL else (), "name", ", "),
            *(Term(name, dates.get(name, ()), "value", f", {name} ") for name in CONSTRAINTS),
        ]


class TemporalRules(CitingRules):
    policy = _WholeTuples()

    def __init__(self, annotator: Annotator, kind: Kind, queries: Mapping[str, Query], nocase: bool) -> None:
        self._nocase = nocase
        self._is_2011 = kind is Kind.TEMPORAL_2011
        strict, lenient = partial(self._judge, False), partial(self._judge, True)
        if self._is_2011:
            measures = [Measure("tuples", "Tuple score", strict, scorer="TSFScore")]
        else:
            measures = [
                Measure("tuples", "Mean tuple score", lenient, _with_mean, lead="mean"),
                Measure("nil-earns-nothing", "Mean tuple score, with 0 for NIL", strict, _with_mean, lead="mean"),
            ]
        super().__init__(measures, annotator, queries)
        self.notation = _TupleNotation(self)

    def scored_units(self, key: Side, run: Side) -> Iterable[str]:
        return sorted({*key.units, *run.units}) if self._is_2011 else key.units

    def remarks(self, run: ScoredRun) -> Iterable[Problem]:
        for reason in (_BROKEN, _UNANSWERED):
            if queries := [judgment.unit for judgment in run.judgments() if judgment.reason == reason]:
                message = f"The score leaves out {counted(len(queries), 'query')} where {reason}: {listed(queries)}."
                yield Code.LEFT_OUT.problem(message, run.key.path)

    def explain(self, judgment: Judgment, run: ScoredRun) -> Sequence[Explanation]:
        sides = {name: self._dates(own) for name, own in (("Key", judgment.key), ("Run", judgment.run)) if own}
        columns = [CONSTRAINTS, *([str(calendar_date(each) or "open") for each in dates] for dates in sides.values())]
        header, paragraphs, stressed = ["", *sides], [(_MEANING,)], frozenset[int]()
        if judgment.counts.key and judgment.counts.run:
            earned = shares(*sides.values())
            columns.append([f"{share:.3f}" for share in earned])
            header.append("Earns")
            stressed = frozenset(index for index, share in enumerate(earned) if share < 0.25)
            rule = "Each date earns 0.25 / (1 + the years between key and run)."
            paragraphs.append((f"The tuple scores {judgment.counts.key_hits:.3f}. {rule}",))
        table = Table(
            tuple(header), tuple(tuple((cell,) for cell in row) for row in zip(*columns, strict=True)), stressed
        )
        return [Explanation("", tuple(paragraphs), table, (*judgment.key, *judgment.run))]

    def claim(self, annotation: Annotation) -> Hashable:
        row = self.annotator.row_of(annotation)
        return None if row.constraint == NIL else (row.slot, row.filler, row.constraint, dates_of([row]))

    def bars(self, judgment: Judgment) -> Sequence[Bar]:
        bars = []
        sides: dict[Literal["key", "run"], Sequence[Annotation]] = {"key": judgment.key, "run": judgment.run}
        for side, annotations in sides.items():
            days = [day and whole_day(day) for day in map(calendar_date, self._dates(annotations))]
            for label, (first, last) in (("began, T1 to T2", days[:2]), ("ended, T3 to T4", days[2:])):
                if first or last:
                    bars.append(Bar(side, first.start if first else None, last.end if last else None, label))
        return bars

    def document_time(self, judgment: Judgment) -> Interval | None:
        """Newswire ids hold the day, as in AFP_ENG_20090531.0001."""
        stamp = parse_date(judgment.document.rpartition("_")[2].partition(".")[0], "T1")
        day = calendar_date(stamp) if stamp else None
        return whole_day(day) if day else None

    def _dates(self, annotations: Iterable[Annotation]) -> Dates:
        return dates_of(map(self.annotator.row_of, annotations))

    def _judge(
        self, nil_is_undated: bool, query: str, key: Sequence[Annotation], run: Sequence[Annotation]
    ) -> list[Judgment]:
        """In 2011 a run finds the fillers, so tuples pair up by slot and filler. In 2013 a query is one tuple."""
        tuples: defaultdict[Hashable, tuple[list[Annotation], list[Annotation]]] = defaultdict(lambda: ([], []))
        for side, annotations in enumerate((key, run)):
            for each in annotations:
                filler = str(each.get("filler"))
                name = (each.label, filler.lower() if self._nocase else filler) if self._is_2011 else None
                tuples[name][side].append(each)
        return [self._pair(query, _stated(ours), _stated(theirs), nil_is_undated) for ours, theirs in tuples.values()]

    def _pair(
        self, query: str, key: tuple[Annotation, ...], run: tuple[Annotation, ...], nil_is_undated: bool
    ) -> Judgment:
        has_key, has_run = (bool(side) and side[0].get("constraint") != NIL for side in (key, run))
        ours = self._dates(key)
        if not self._is_2011 and not (has_key and is_consistent(ours)):
            return Judgment(query, Outcome.IGNORED, key, run, NOTHING, reason=_BROKEN if has_key else _UNANSWERED)
        if not has_key:
            if has_run:
                return Judgment.spurious(query, run)
            return Judgment(query, Outcome.TN, key, run, NOTHING, reason="NIL, and the key has no such filler")
        if not (has_run or (run and nil_is_undated)):
            return replace(Judgment.missed(query, key), run=run)
        theirs = self._dates(run)
        score = tuple_score(ours, theirs)
        counts = Counts(1, 1, score, score)
        if differing := [name for name, one, other in zip(CONSTRAINTS, ours, theirs, strict=True) if one != other]:
            reason = f"{listed(differing)} {'differ' if differing[1:] else 'differs'}"
            key, run = _led_by(differing, key, run), _led_by(differing, run, key)
            return Judgment(query, Outcome.NEAR_MISS, key, run, counts, cause="dates", reason=reason)
        return Judgment(query, Outcome.TP, key, run, counts)


def _led_by(differing: Sequence[str], own: Sequence[Annotation], other: Sequence[Annotation]) -> tuple[Annotation, ...]:
    """The first line stands for its side, so it should be one that differs, and one that the other side gives too."""
    shared = {each.get("constraint") for each in other}
    names = sorted(differing, key=lambda name: name not in shared)
    rank: dict[object, int] = {name: index for index, name in enumerate(names)}
    return tuple(sorted(own, key=lambda each: rank.get(each.get("constraint"), len(rank))))


def _stated(annotations: Sequence[Annotation]) -> tuple[Annotation, ...]:
    """With any NIL last, so that the first tells whether the side states anything."""
    return tuple(sorted(annotations, key=lambda each: each.get("constraint") == NIL))
