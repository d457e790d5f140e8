"""The measures, with each scorer's own defaults."""

from collections.abc import Iterator, Mapping, Sequence

from offkey.campaigns.campaign import Reading
from offkey.corpus.request import Request
from offkey.corpus.spans import read_spans
from offkey.measures.coreference import counting
from offkey.measures.coreference.judge import chain_measures, tally_chains
from offkey.measures.coreference.mentions import MentionRules
from offkey.measures.coreference.regrouping import ChainPolicy
from offkey.measures.structures.notation import StructureNotation
from offkey.model import Annotation, Code, Counts, OffkeyError, Problem, Rules, ScoredRun, total
from offkey.model.schemes.structures import HEAD, PARENTS, WORDS, chains_in, place_of

CONLL, COREFUD, COVAL = "the CoNLL scorer 8.01", "the CorefUD scorer 1.2", "CoVal"
_MOST_REPEATS = 10
_MATCHES = {"head": "by their heads", "partial": "in part, if they hold the head", "exact": "exactly"}


def read_corpus(request: Request) -> Reading:
    corpus = read_spans(request)
    is_corefud = {source.format for source in request.sources} == {"corefud"}
    match = request.options["match"] or ("head" if is_corefud else "exact")
    singletons = request.options["singletons"] or ("drop" if is_corefud else "keep")
    for side in corpus.sides if match != "exact" and request.key else ():
        if not getattr(side.reader, "has_heads", False) and (match == "head" or side is corpus.sides[0]):
            raise OffkeyError(
                f"Its mentions have no heads, which matching by {match} needs. Give --match exact.", side.path
            )
    rules = ChainRules(MentionRules(match, singletons == "keep"), is_corefud)
    sides = corpus.sides
    settled = {"match": match, "singletons": singletons}
    return Reading(
        sides[0] if request.key else None, sides[1:] if request.key else sides, corpus.documents, rules, settled=settled
    )


class ChainRules(Rules):
    notation = StructureNotation()
    has_offsets = False
    coded_fields = frozenset([HEAD, WORDS, PARENTS])

    def __init__(self, mentions: MentionRules, is_corefud: bool) -> None:
        self._mentions = mentions
        self._is_corefud = is_corefud
        self.policy = ChainPolicy(mentions, takes_corrections=False)
        super().__init__(chain_measures(mentions.align, blanc_counts_either_side=is_corefud))

    def tally(self, unit: str, key: Sequence[Annotation], run: Sequence[Annotation]) -> Mapping[str, Counts]:
        return tally_chains(self._mentions.align, key, run)

    def scorer(self, run: ScoredRun) -> str:
        formats, name = {run.key.account.format, run.side.account.format}, run.measure.name
        if name == counting.MENTIONS or len(formats) > 1:
            return ""
        ours, theirs = ([own for unit in run.units for own in run.annotations(unit)[side]] for side in (0, 1))
        if self._is_corefud:
            return "" if _repeats(ours) or _repeats(theirs) else COREFUD
        if not self._mentions.keeps_singletons or _repeats(ours):
            return ""
        if name == counting.LEA:
            # CoVal has its own way with a mention that is in two chains.
            return COVAL if _repeats(theirs) == sum(_repeats([each]) for each in theirs) else ""
        return CONLL if _repeats(theirs) <= _MOST_REPEATS else ""

    def compared(self, run: ScoredRun) -> str:
        singletons = "count" if self._mentions.keeps_singletons else "are left out"
        return f"Mentions match {_MATCHES[self._mentions.match]}, and chains of one mention {singletons}."

    def remarks(self, run: ScoredRun) -> Iterator[Problem]:
        """Each setting can move the score by ten points, and papers differ in them."""
        own, others = self._mentions, []
        if self._is_corefud and own.match != "exact":
            others.append(("--match exact", own._replace(match="exact")))
        if any(
            not chain.mentions[1:] for unit in run.units for side in run.annotations(unit) for chain in chains_in(side)
        ):
            others.append(
                (
                    f"--singletons {'drop' if own.keeps_singletons else 'keep'}",
                    own._replace(keeps_singletons=not own.keeps_singletons),
                )
            )
        scores = []
        for option, mentions in others:
            counts = total(
                counting.Overlap(mentions.align(*run.annotations(unit))).counts(run.measure.name) for unit in run.units
            )
            scores.append(f"{run.measure.score(counts)['f1']:.4f} with {option}")
        if scores:
            yield Code.OTHER_SCORE.problem(f"F1 would be {', and '.join(scores)}.", run.side.path)


def _repeats(chains: Sequence[Annotation]) -> int:
    """How many mentions are marked more than once."""
    every = [(each.document, place_of(each), each.fields) for chain in chains for _, each in chain.links]
    return len(every) - len(set(every))
