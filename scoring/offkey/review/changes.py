"""A change to the key, spelt out so that it needs no run: what a request asks for, and what a reply grants."""

from collections.abc import Callable, Container, Mapping
from dataclasses import replace
from typing import TypeAlias

from offkey.measures.verdicts import VerdictPolicy, with_field
from offkey.model import Annotation, Edits, Field, ScoredRun
from offkey.model.annotation import differing_fields, digest, selected_text
from offkey.model.schemes.structures import is_bare
from offkey.review.claims import Claims
from offkey.review.corrections import Lost
from offkey.review.decision import Change, Edit, Link, Quote
from offkey.review.keeping import KnownValues

Places: TypeAlias = Mapping[Annotation, Annotation | None]
"""What each place is to say, or None to remove it. A place is one of the key's annotations, or stands for a new one.
Links lead to places. The first is what the change is about, and the rest follow from it."""

Hide: TypeAlias = Callable[[Annotation, str, str], str | Quote]
"""Given an annotation, a field and its value, what may be written down of that value."""


class Unfit(Lost):
    """The key does not have what a change is about, or has already what it would add."""


def change_id(unit: str, change: Change) -> str:
    """The same for all who ask for the same, whatever their runs said and whether or not they quote the text."""
    return digest([unit, sorted((edit.old, edit.name) for edit in change)])


def spelt_out(places: Places, key: Claims, hide: Hide) -> Change:
    linked = (target for new in places.values() if new for _, target in new.links)
    places = {**places, **{each: each for each in linked if is_bare(each) and each not in places}}
    names: dict[Annotation, str] = {}

    def claim(place: Annotation) -> str:
        return key.naming([place])[0] if place in key.twins.get(place.fingerprint, ()) else ""

    def name(place: Annotation) -> str:
        if place not in names and (new := places.get(place)):
            names[place] = ""  # Links cannot go round, but should they, this ends.
            fields = sorted((n, isinstance(v, str), v if isinstance(v, str) else link(v)) for n, v in new.fields if v)
            names[place] = digest([new.document, new.label, () if new.written == () else new.spans, fields])
        return names.get(place, "")

    def link(target: Annotation) -> str:
        return claim(target) or name(target)

    def edit(place: Annotation, new: Annotation | None) -> Edit:
        old = claim(place)
        if new is None:
            return Edit(old)
        ours, theirs = dict(place.fields) if old else {}, dict(new.fields)
        changed = {*(differing_fields(place, new) if old else theirs), *(ours.keys() ^ theirs.keys())}
        fields: dict[str, list[str | Quote | Link | None]] = {n: [] for n in theirs | ours if n in changed}
        for field, value in new.fields:
            if field in changed:
                fields[field].append(
                    Link(link(value)) if isinstance(value, Annotation) else value and hide(new, field, value)
                )
        return Edit(old, name(place), new.document, new.label, new.spans, new.written == (), fields)

    return tuple(edit(place, new) for place, new in places.items())


def placed(change: Change, key: Claims, run: ScoredRun, policy: VerdictPolicy, values: KnownValues) -> Places:
    """Raises Lost if a value that was withheld cannot be found again, and Unfit if the change is for another key."""
    added = {edit.name: edit for edit in change if not edit.old}
    made: dict[str, Annotation | None] = {}

    def in_key(claim: str) -> Annotation:
        if found := key.find([claim]):
            return found[0]
        raise Unfit

    def target(name: str) -> Annotation:
        if name not in added:
            return in_key(name)
        if name not in made:
            made[name] = None
            made[name] = content(added[name], Annotation(added[name].document, added[name].label))
        if (annotation := made[name]) is None:
            raise Unfit
        return annotation

    def content(edit: Edit, old: Annotation) -> Annotation:
        text, fields = run.text(edit.document), old.fields
        for name, own in edit.fields.items():
            said: list[Field] = [
                (name, target(each.name) if isinstance(each, Link) else each and values.restored(each, text))
                for each in own
            ]
            fields = with_field(fields, name, said)
        new = replace(old, label=edit.label, fields=fields)
        if (edit.document, edit.spans) != (old.document, old.spans) or not edit.old:
            written = () if edit.is_looked_up else None
            new = replace(new, document=edit.document, spans=edit.spans, written=written, text=None)
            new = replace(new, text=selected_text(new, text) if new.spans else None)
        return policy.completed(new)

    places: dict[Annotation, Annotation | None] = {}
    for edit in change:
        place = in_key(edit.old) if edit.old else target(edit.name)
        places[place] = place if not edit.old else content(edit, place) if edit.name else None
    linked = {target for new in places.values() if new for _, target in new.links if is_bare(target)}
    return {place: new for place, new in places.items() if place not in linked}


def edits_of(unit: str, places: Places, key: Container[Annotation]) -> Edits:
    own = {place for place in places if place in key}
    added = [(unit, new) for place, new in places.items() if new and place not in own]
    return Edits({place: new for place, new in places.items() if place in own}, added)
