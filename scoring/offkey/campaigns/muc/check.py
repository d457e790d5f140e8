"""`offkey check`: the rules for submissions, and the documents that a response lacks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from offkey.campaigns.campaign import Reading
from offkey.campaigns.muc.context import Corpus
from offkey.campaigns.muc.corpus import read_corpus
from offkey.campaigns.muc.rules import ChainRules
from offkey.campaigns.muc.submission import submission_problems
from offkey.corpus.request import Request
from offkey.formats.muc.texts import Collected
from offkey.model import Code, OffkeyError, Problem, Severity, Side
from offkey.model.schemes.muc import Kind
from offkey.model.wording import counted, listed

_MOST_NAMED = 100


def check_corpus(request: Request) -> Reading:
    found = [problem for source in request.runs for problem in submission_problems(source)]
    try:
        reading = read_corpus(request)
    except OffkeyError as error:
        if not any(problem.severity is Severity.ERROR for problem in found):
            raise
        # Wrong names are the likely reason why it cannot be read.
        side = Side(request.runs[0].name, {}, [*found, error.problem], request.runs[0].label)
        return Reading(None, [side], {}, ChainRules(Corpus({}, ())))
    if reading.key is None:
        texts = list(Collected(request.text, request.runs[0], request.encoding).texts) if request.text else []
        found += _absences(reading.runs, texts, request.runs[0].label)
    first, *others = reading.runs
    return reading._replace(runs=[replace(first, problems=[*found, *first.problems]), *others])


def _absences(runs: Sequence[Side], texts: Sequence[str], label: str) -> Iterator[Problem]:
    """With no key to go by: the texts, or else the other responses. NE and CO share a test set, as do TE and ST."""
    for run in runs:
        kind: Kind = run.reader.settings.kind
        fellows = [each for each in runs if each.reader.settings.kind.is_inline == kind.is_inline]
        known = texts or list(dict.fromkeys(name for each in fellows for name in each.units))
        if absent := [name for name in known if name not in run.units]:
            message = (
                f"It lacks {len(absent):,} of the {counted(len(known), 'document')} in the "
                f"{'texts' if texts else 'submission'}: {listed(absent, _MOST_NAMED)}. All that the key has there "
                "will count as missed."
            )
            yield Code.LACKING_DOCUMENTS.problem(message, run.path)
        if texts and (extra := sorted(run.units.keys() - set(texts))):
            message = f"The texts lack {counted(len(extra), 'document')} of it: {listed(extra, _MOST_NAMED)}."
            yield Code.EXTRA_DOCUMENTS.problem(message, run.path)
    if not texts:
        known = list({name for run in runs for name in run.units})
        message = f"It covers {counted(len(known), 'document')}. To check that none is absent, give --key or --text."
        yield Code.UNCHECKED.problem(message, label)
