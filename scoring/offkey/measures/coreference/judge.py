"""A judgment for each of the key's chains, and for each of the run's that shares no mention with the key."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Final

from offkey.measures.coreference import counting
from offkey.measures.coreference.counting import Overlap
from offkey.measures.coreference.mentions import Align
from offkey.model import (
    Annotation,
    Cause,
    Counts,
    Explanation,
    Judgment,
    Layer,
    Measure,
    Mention,
    Outcome,
    Phrase,
    Scope,
    ScoredRun,
    Scores,
    Table,
    precision_recall,
)
from offkey.model.judgment import Member
from offkey.model.schemes.structures import CHAIN, MENTION, place_of
from offkey.model.statement import Speaker
from offkey.model.wording import counted
from offkey.offsets.snippets import Stretch, passage

REGROUPING = Scope(place=False, label=False, fields=(CHAIN, MENTION))
"""The scope of a verdict on a whole chain."""
TITLES = {
    counting.CONLL: "Coreference, CoNLL mean",
    counting.MUC: "Coreference, MUC",
    counting.BCUBED: "Coreference, B-cubed",
    counting.CEAFM: "Coreference, CEAF-m",
    counting.CEAFE: "Coreference, CEAF-e",
    counting.LEA: "Coreference, LEA",
    counting.BLANC: "Coreference, BLANC",
    counting.MENTIONS: "Coreference, mentions found",
}
SPLIT, MERGED, INTACT, MENTIONS = "split", "merged", "intact", "mentions"
_MOST_LISTED, _CONTEXT = 60, 24
_CUT_WORDS = re.compile(rf"^(?=.{{{_CONTEXT}}})\S* "), re.compile(rf" \S*(?<=.{{{_CONTEXT}}})$")


@dataclass(slots=True, eq=False, kw_only=True)
class ChainJudgment(Judgment):
    """Its run has every chain that shares a mention with the key's. Each of those counts where it shares the most."""

    overlap: Final[Overlap]
    number: Final[int | None]
    """Of the key's chain."""
    counted: Final[Sequence[int]]
    """The numbers of the run's chains that count here."""
    cost: Final[float]
    """In mentions, by B-cubed, of recall and precision together."""

    @property
    def rank(self) -> tuple[str, float, int, str]:
        document, start, _, label = self.position
        return document, -self.cost, start, label

    def members(self, of_key: bool) -> Sequence[Member]:
        return [
            Member(own, outcome, *self._tag(ours, theirs))
            for ours, theirs, outcome in self.mentions()
            if (own := ours if of_key else theirs)
        ]

    def mentions(self) -> Iterator[tuple[Annotation | None, Annotation | None, Outcome]]:
        """Each of the key's with the run's partner, and then the run's that the key lacks."""
        aligned, (key, run) = self.overlap.aligned, self.overlap.sides
        if self.number is not None:
            main = _largest(key.shared[self.number])
            for each in aligned.key[self.number].mentions:
                partner = aligned.partners.get(each)
                if partner is None or run.chain_of[partner] != main:
                    yield each, partner, Outcome.FN
                else:
                    yield each, partner, Outcome.TP if main in self.counted else Outcome.FP
        for at in self.counted:
            yield from ((None, each, Outcome.FP) for each in aligned.run[at].mentions if each not in self.overlap.found)

    def _tag(self, ours: Annotation | None, theirs: Annotation | None) -> tuple[str, int | None]:
        key, run = self.overlap.sides
        group = run.chain_of[theirs] if theirs else None
        names = [f"K{key.chain_of[ours] + 1}" if ours else "", "" if group is None else f"R{group + 1}"]
        return " ".join(filter(None, names)), group


def chain_measures(align: Align, scorer: str = "", blanc_counts_either_side: bool = False) -> list[Measure]:
    scores: dict[str, Callable[[Counts], Scores]] = {
        counting.CONLL: counting.conll_scores,
        counting.BLANC: partial(counting.blanc_scores, counts_either_side=blanc_counts_either_side),
    }
    return [
        Measure(
            name,
            title,
            partial(_judge, align, name),
            scores.get(name, precision_recall),
            scorer if name != counting.MENTIONS else "",
            layers=[Layer.CHAINS],
            places=4,
            scope=lambda judgment, run: REGROUPING,
            explain=_explain,
            mended=counting.mended,
        )
        for name, title in TITLES.items()
    ]


def tally_chains(align: Align, key: Sequence[Annotation], run: Sequence[Annotation]) -> dict[str, Counts]:
    overlap = Overlap(align(key, run))
    return {name: overlap.counts(name) for name in TITLES}


def _largest(shared: dict[int, int]) -> int | None:
    return max(shared, key=shared.__getitem__, default=None)


def _judge(align: Align, name: str, unit: str, key: Sequence[Annotation], run: Sequence[Annotation]) -> list[Judgment]:
    aligned = align(key, run)
    in_order = (
        sorted(chains, key=lambda chain: [place_of(each) for each in chain.mentions[:2]]) for chains in aligned[:2]
    )
    overlap = Overlap(aligned._replace(key=next(in_order), run=next(in_order)))
    homes = defaultdict(list)
    for at, shared in enumerate(overlap.sides[1].shared):
        homes[_largest(shared)].append(at)
    judgments: list[Judgment] = [_of_key(overlap, name, unit, at, homes[at]) for at in range(len(aligned.key))]
    for at in homes[None]:
        chain = overlap.aligned.run[at]
        judgments.append(
            ChainJudgment(
                unit,
                Outcome.FP,
                (),
                chain.holders,
                overlap.counts(name, [], [at]),
                Cause.SPURIOUS,
                "spurious",
                overlap=overlap,
                number=None,
                counted=[at],
                cost=len(chain.mentions),
            )
        )
    return judgments


def _of_key(overlap: Overlap, name: str, unit: str, at: int, counted: Sequence[int]) -> Judgment:
    key, run = overlap.sides
    size, shared = key.sizes[at], key.shared[at]
    lacking, extra = size - shared.total(), sum(run.sizes[each] - run.shared[each].total() for each in counted)
    is_split, is_merged = len(shared) > 1, any(len(run.shared[each]) > 1 for each in shared)
    faults = [word for word, holds in ((SPLIT, is_split), (MERGED, is_merged)) if holds]
    lesser = [words for words, holds in (("mentions missing", lacking), ("spurious mentions", extra)) if holds]
    loses = {(True, True): Outcome.NEAR_MISS, (True, False): Outcome.FN, (False, True): Outcome.FP}
    outcome = loses.get((bool(is_split or lacking), bool(is_merged or extra)), Outcome.TP)
    cause, reason = (
        " and ".join(faults) or (MENTIONS if lesser else ""),
        ", ".join([" and ".join(faults) or INTACT, *lesser]),
    )
    if not shared:
        cause, reason = Cause.MISSED, "missing"
    cost = size + shared.total() + extra - sum(n * n / size + n * n / run.sizes[each] for each, n in shared.items())
    theirs = tuple(holder for each, _ in shared.most_common() for holder in overlap.aligned.run[each].holders)
    return ChainJudgment(
        unit,
        outcome,
        overlap.aligned.key[at].holders,
        theirs,
        overlap.counts(name, [at], counted),
        cause,
        reason,
        overlap=overlap,
        number=at,
        counted=counted,
        cost=round(cost, 9),
    )


def _explain(judgment: Judgment, run: ScoredRun) -> Explanation | None:
    if not isinstance(judgment, ChainJudgment):
        return None
    speaker, mentions = Speaker(run), list(judgment.mentions())
    chain_of, text = judgment.overlap.sides[1].chain_of, run.text(judgment.document)
    rows: list[tuple[Phrase, ...]] = []
    shown = (
        sorted(mentions, key=lambda each: each[2] is Outcome.TP)[:_MOST_LISTED] if mentions[_MOST_LISTED:] else mentions
    )
    for ours, theirs, _ in shown:
        mention = ours or theirs or judgment.first
        pieces = [*passage(place_of(mention), text, _CONTEXT)] if text else [Stretch(speaker.words(mention), True)]
        context: list[str | Mention] = [Mention(words or "∅", mention) if is_own else words for words, is_own in pieces]
        if len(pieces) > 1:
            context[0], context[-1] = _CUT_WORDS[0].sub("", pieces[0][0]), _CUT_WORDS[1].sub("", pieces[-1][0])
        fate = f"R{chain_of[theirs] + 1}{'' if ours else ', spurious'}" if theirs else "missing"
        rows.append(((fate,), tuple(context)))
    paragraphs = list(_fate(judgment, speaker))
    if len(shown) < len(mentions):
        paragraphs.append((f"Of {len(mentions):,} mentions, {_MOST_LISTED} are listed, the wrong ones first.",))
    name = f"R{judgment.counted[0] + 1}" if judgment.number is None else f"K{judgment.number + 1}"
    title = f"{name} {speaker.words(mentions[0][0] or mentions[0][1] or judgment.first)}"
    stressed = frozenset(row for row, each in enumerate(shown) if each[2] is not Outcome.TP)
    return Explanation(title, tuple(paragraphs), Table(("Run", "Mention"), tuple(rows), stressed))


def _fate(judgment: ChainJudgment, speaker: Speaker) -> Iterator[Phrase]:
    aligned, (key, run) = judgment.overlap.aligned, judgment.overlap.sides
    cost = f" By B-cubed it costs {judgment.cost:.1f} mentions of recall and precision." if judgment.cost else ""
    if judgment.number is None:
        yield (f"The key has none of this chain's mentions.{cost}",)
        return
    size, shared = key.sizes[judgment.number], key.shared[judgment.number]
    found = (
        f"The run has {'all' if shared.total() == size else shared.total() or 'none'} of its {counted(size, 'mention')}"
    )
    yield (f"{found}{f', split over {len(shared)} chains' if len(shared) > 1 else ''}.{cost}",)
    for at, _ in shared.most_common(5):
        others = [each for each, _ in run.shared[at].most_common(4) if each != judgment.number]
        names = [
            Mention(f"K{each + 1} {speaker.words(aligned.key[each].mentions[0], 30)}", aligned.key[each].holders[0])
            for each in others
        ]
        if names:
            more = len(run.shared[at]) - 1 - len(names)
            pieces = [piece for name in names for piece in (", ", name)][1:]
            yield (f"R{at + 1} merges it with ", *pieces, f" and {more:,} more." if more else ".")
