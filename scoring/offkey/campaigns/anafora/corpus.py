"""A key and its runs, both in Anafora's XML."""

from dataclasses import replace
from itertools import islice

from offkey.campaigns.anafora.rules import IDENTICAL, AnaforaRules
from offkey.campaigns.campaign import Reading
from offkey.corpus.annotators import with_annotators_chosen, with_everyone_apart
from offkey.corpus.request import Request
from offkey.corpus.schemas import schema_reader
from offkey.corpus.standoff import Standoff
from offkey.formats.document_files import domains_of
from offkey.measures.properties.closure import unclosable_links
from offkey.measures.properties.settings import Settings
from offkey.model import Layer, Side

_SAMPLED = 10


def read_corpus(request: Request) -> Reading:
    request, settings = with_annotators_chosen(request), Settings.from_options(request.options)
    standoff = Standoff(request, request.runs, AnaforaRules(settings, {}))

    def checked(side: Side) -> Side:
        return replace(side, problems=[*side.problems, *unclosable_links(side, settings)]) if settings.closure else side

    key = standoff.key_side and checked(standoff.key_side)
    runs = list(map(checked, standoff.run_sides))
    rules = AnaforaRules(settings, domains_of(key or runs[0]), _has_chains(key or runs[0]))
    rules.read_schema = schema_reader(request)
    return Reading(key, runs, standoff.documents, rules, standoff.survey)


def _has_chains(side: Side) -> bool:
    """By its first documents, since the rest may be packed. The measures can be named in any case."""
    firsts = islice(side.units.values(), _SAMPLED) if Layer.RELATIONS in side.account.layers else ()
    return any(each.label == IDENTICAL for own in firsts for each in own)


def read_team(request: Request) -> Reading:
    request, problems = with_everyone_apart(request)
    reading = read_corpus(request)
    first, *others = reading.runs
    return reading._replace(runs=[replace(first, problems=[*problems, *first.problems]), *others])


def check_corpus(request: Request) -> Reading:
    from offkey.campaigns.semeval import check_submission

    return check_submission(request, read_corpus)
