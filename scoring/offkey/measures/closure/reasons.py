"""Why a temporal link did or did not get credit, and which links contradict each other, in words."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from offkey.measures.closure.conflicts import Sifted, sift
from offkey.measures.closure.order import TimeLink, TimeOrder
from offkey.model import Code, Explanation, Judgment, Mention, Outcome, Phrase, Problem, ScoredRun
from offkey.model.wording import counted, listed
from offkey.offsets.snippets import quoted

MOST_CYCLES = 20
"""For each side of a document."""


def explain_link(
    run: ScoredRun, judgment: Judgment, key_links: Sequence[TimeLink], run_links: Sequence[TimeLink]
) -> list[Explanation]:
    """For each link of the judgment, what the other side's links say. Pass all the links of the judgment's unit."""
    if judgment.outcome is Outcome.TP and judgment.key and judgment.run:
        return []
    explanations = []
    for annotations, own, other, name in (
        (judgment.run, run_links, key_links, "key"),
        (judgment.key, key_links, run_links, "run"),
    ):
        if link := next((link for link in own if link.annotation in annotations[:1]), None):
            explanations.append(_what_others_say(run, link, TimeOrder(other), name, judgment.outcome is Outcome.TP))
    return explanations


def contradiction_problems(unit: str, links: Iterable[TimeLink]) -> Iterator[Problem]:
    return cycle_problems(unit, sift(links))


def cycle_problems(unit: str, sifted: Sifted) -> Iterator[Problem]:
    """Links are named by id and line, since a problem quotes no source text."""
    for number, (link, *others) in enumerate(islice(sifted.cycles(), MOST_CYCLES), 1):
        against = listed([_named(each) for each in others], 12)
        message = f"The link {_named(link)} contradicts " + (
            f"{against}: they cannot all hold." if others else "itself."
        )
        if number == MOST_CYCLES and (rest := len(sifted.contradicting) - number):
            message += f" After it come {counted(rest, 'more such link')} in this document."
        source = link.annotation
        yield Code.CONTRADICTION.problem(message, source.file if source else "", source.line if source else None, unit)


def _named(link: TimeLink) -> str:
    first, second = (end.id or end.offsets for end in link.ends) if link.ends else (link.first, link.second)
    return f"{first} {link.relation} {second}" + (
        f" (line {link.annotation.line})" if link.annotation and link.annotation.line else ""
    )


def _what_others_say(run: ScoredRun, link: TimeLink, order: TimeOrder, side: str, has_credit: bool) -> Explanation:
    title = "Why it got credit" if has_credit else f"What the {side} says of this pair"
    if chain := order.chain(link):
        opening = f"The {side} implies {_words(run, link)} through {counted(len(chain), 'link')}"
        opening += ":" if has_credit else ", but the scorer does not draw that conclusion:"
    elif has_credit:
        opening = f"It does not follow from the {side}'s links. The credit comes from a quirk of the official scorer."
    elif relation := order.relation_between(link.first, link.second):
        chain = order.chain(other := link._replace(relation=relation))
        opening = f"The {side} {'says' if len(chain or ()) == 1 else 'implies'} {_words(run, other)}:"
    elif chain := order.objection(link):
        opening = f"The {side}'s links rule it out:"
    elif unlinked := _unlinked(run, link, order):
        opening = f"The {side} has no link with {unlinked}."
    else:
        opening = f"The {side}'s links do not settle how these two stand in time."
    steps: list[Phrase] = [
        (f"{number}. ", Mention(_words(run, step), step.annotation) if step.annotation else _words(run, step))
        for number, step in enumerate(chain or (), 1)
    ]
    related = tuple(step.annotation for step in chain or () if step.annotation)
    return Explanation(title, ((opening,), *steps), related=related)


def _unlinked(run: ScoredRun, link: TimeLink, order: TimeOrder) -> str:
    linked = {end for each in order.links for end in (each.first, each.second)}
    ends = dict(zip((link.first, link.second), _quotes(run, link), strict=True))
    return " or ".join(words for end, words in ends.items() if end not in linked)


def _words(run: ScoredRun, link: TimeLink) -> str:
    return f" {link.relation} ".join(_quotes(run, link))


def _quotes(run: ScoredRun, link: TimeLink) -> list[str]:
    return [quoted(end, run.text(end.document)) or end.id for end in link.ends] or [str(link.first), str(link.second)]
