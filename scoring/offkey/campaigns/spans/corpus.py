"""A key and its runs as plain spans, with their labels mapped."""

from dataclasses import replace

from offkey.campaigns.campaign import Reading
from offkey.campaigns.spans.rules import SpanRules
from offkey.campaigns.spans.settings import Settings
from offkey.corpus.request import Request
from offkey.corpus.spans import SpanCorpus, read_everyone, read_spans
from offkey.model import Side, rewrite


def read_corpus(request: Request) -> Reading:
    return _reading(request, Settings.from_options(request.options, request.plan.measure), read_spans(request))


def read_team(request: Request) -> Reading:
    return _reading(request, Settings.from_options(request.options), read_everyone(request))


def _reading(request: Request, settings: Settings, corpus: SpanCorpus) -> Reading:
    used = [sorted({each.label for own in side.units.values() for each in own}) for side in corpus.sides]
    settings = settings.with_accents_of([label for own in used for label in own])
    sides = [
        _relabelled(side, settings) if settings.label_map.keys() & own else side
        for side, own in zip(corpus.sides, used, strict=True)
    ]
    if not request.key:
        # Scoring selects the labels itself, so that a correction reaches every row. A run alone is not scored.
        sides = [
            replace(side, units={name: settings.selected(own) for name, own in side.units.items()}) for side in sides
        ]
    rules = SpanRules(settings, sides, corpus)
    if rules.structures.drugprot:
        sides = rules.structures.drugprot.gathered(sides)
    return Reading(sides[0] if request.key else None, sides[1:] if request.key else sides, corpus.documents, rules)


def _relabelled(side: Side, settings: Settings) -> Side:
    labels = settings.label_map
    results = rewrite(side.annotations(), lambda a: replace(a, label=labels[a.label]) if a.label in labels else a)
    units = {name: [results[each] or each for each in own] for name, own in side.units.items()}
    own_labels = {new: old.label for old, new in results.items() if new and new.label != old.label}
    return replace(side, units=units, own_labels=own_labels, is_converted=True)
