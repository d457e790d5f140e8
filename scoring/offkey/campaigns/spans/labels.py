"""Labels that are likely other names for the key's."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping

from offkey.formats.conll.tags import is_tag
from offkey.model import Code, Problem, ScoredRun, total
from offkey.model.wording import listed

_TELLING = 20
"""So many spans of one label are no accident."""


def label_remarks(run: ScoredRun, key: set[str], own: set[str], is_selected: bool) -> Iterator[Problem]:
    """Why a run with these labels may score lower than its author expects."""
    alike = _lookalikes(key, own)
    if alike:
        yield _lookalike_problem(run, alike)
    foreign = own - key - alike.keys()
    if tags := sorted(label for label in foreign if is_tag(label) and label[2:] in key):
        message = f"{listed(tags)}: these are tags of tokens. Join the tokens of each entity into one span."
        yield Code.SIMILAR_LABELS.problem(message, run.side.path)
    elif foreign:
        yield from _foreign_labels(run, foreign)
    if own and not (is_selected or alike or tags):
        yield from _lacking_labels(run, key, own)


def _lacking_labels(run: ScoredRun, key: set[str], own: set[str]) -> Iterator[Problem]:
    """A system may not have been built for all of the key's labels. One that is rare may simply have been missed."""
    uses = (
        Counter(each.label for unit in run.units for each in run.annotations(unit)[0] if each.spans)
        if key - own
        else Counter()
    )
    lacking = [label for label, number in uses.most_common() if label not in own]
    if not (lacking and key & own) or (
        uses[lacking[0]] < _TELLING and sum(map(len, run.side.units.values())) < _TELLING
    ):
        return
    sides = ((unit, *run.annotations(unit)) for unit in run.units)
    rest = total(
        run.measure.counts(unit, [each for each in ours if each.label in own], theirs) for unit, ours, theirs in sides
    )
    shared = sorted(own)
    which = f"{listed(shared)} (--label {','.join(shared)})" if len(shared) <= 3 else f"its own {len(shared)} labels"
    message = f"The run never gives {listed(lacking, 3)}. On {which}, F1 is {run.measure.score(rest)['f1']:.3f}."
    yield Code.LACKING_LABEL.problem(message, run.side.path)


def _lookalikes(key: set[str], run: set[str]) -> dict[str, str]:
    """Each label that differs from another only in case, punctuation or Unicode form, with that other."""
    firsts: dict[str, str] = {}
    found = {}
    for label in (*sorted(key & run), *sorted(key - run), *sorted(run - key)):
        # A sign or a final digit may be all that tells two real labels apart, as in HER2+ and HER2-.
        folded = re.sub(r"[\s_.]+|-(?=\w)", "", unicodedata.normalize("NFKC", label).casefold())
        if firsts.setdefault(folded, label) != label:
            found[label] = firsts[folded]
    return found


def _lookalike_problem(run: ScoredRun, alike: Mapping[str, str]) -> Problem:
    first = next(each for side in (run.side, run.key) for each in side.annotations() if each.label in alike)
    message = f"“{first.label}” is scored as another label than “{alike[first.label]}”. {_advice(alike)}"
    return Code.SIMILAR_LABELS.problem(message, first.file, first.line, first.document)


def _foreign_labels(run: ScoredRun, labels: set[str]) -> Iterator[Problem]:
    """A label that the key never uses is likely another name for the one that the key has in the same places."""
    partners: dict[str, Counter[str]] = {}
    for unit in run.units:
        ours, theirs = run.annotations(unit)
        at = {each.spans: each.label for each in ours}
        for each in theirs:
            if each.label in labels and each.spans in at:
                partners.setdefault(each.label, Counter())[at[each.spans]] += 1
    used = {each.label for each in run.side.annotations()}
    guesses = {label: max(sorted(found), key=found.__getitem__) for label, found in sorted(partners.items())}
    if pairs := {label: partner for label, partner in guesses.items() if partner not in used}:
        usual = listed(list(dict.fromkeys(pairs.values())))
        message = f"The run has {listed(list(pairs))} where the key has {usual}. {_advice(pairs)}"
        yield Code.SIMILAR_LABELS.problem(message, run.side.path)


def _advice(pairs: Mapping[str, str]) -> str:
    mapping = ",".join(f"{label}={partner}" for label, partner in list(pairs.items())[:20])
    return f"If they mean the same, score with --label-map {mapping}"
