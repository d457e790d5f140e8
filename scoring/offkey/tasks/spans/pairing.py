"""Which of the key's documents each of a run's is, where their names do not say."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping

from offkey.model import Document
from offkey.model.wording import counted
from offkey.tasks.spans.content import Content


def key_names(key: Content, run: Content, find: Callable[[str], Document]) -> Mapping[str, str]:
    """By id, else by equal text, else by order. A document that the key lacks gets a name that the key does not use."""
    if not (key.records or run.records):
        return _respelled(key, run)
    ours = {name: (key.texts.get(name) or find(name)).needed_text() for name in key.units}
    theirs = {name: (run.texts.get(name) or (Document(name) if run.records else find(name))).text for name in run.units}
    by_text: defaultdict[str | None, list[str]] = defaultdict(list)
    for name, text in reversed(ours.items()):
        by_text[text].append(name)
    by_text.pop(None, None)
    by_id = {key.records.get(name, name): name for name in reversed(key.units)}
    by_id.pop(None, None)
    pairs: dict[str, str] = {}
    free = set(key.units)

    def pair(name: str, partner: str | None) -> None:
        if name not in pairs and partner in free:
            pairs[name] = partner
            free.remove(partner)

    for name, text in theirs.items():
        partner = by_id.get(run.records.get(name, name))
        # Two projects of one tool give the same ids to different texts.
        if partner and (text not in by_text or ours[partner] == text):
            pair(name, partner)
    ids_agree = bool(pairs)
    for name, text in theirs.items():
        candidates = by_text.get(text, [])
        while candidates and name not in pairs:
            pair(name, candidates.pop())
    for name, partner in _last_resorts(key, run, ids_agree):
        pair(name, partner)
    return {name: pairs.get(name) or name + " (run)" * (name in key.units) for name in theirs}


def _respelled(key: Content, run: Content) -> Mapping[str, str]:
    """A spreadsheet drops leading zeros, macOS decomposes accents, and a script may write the whole path."""
    ours = {name: _bare(name) for name in key.units if name not in run.units}
    theirs = {name: _bare(name) for name in run.units if name not in key.units}
    uses, partners = Counter([*ours.values(), *theirs.values()]), {bare: name for name, bare in ours.items()}
    pairs = {name: partners[bare] for name, bare in theirs.items() if bare in partners and uses[bare] == 2}
    if not pairs:
        return {}
    first = next(iter(pairs))
    message = f"“{first}” is taken for the key's “{pairs[first]}”. That pairs {counted(len(pairs), 'document')} in all."
    run.warn(f"{message} Other scorers need the same names.", *run.places[first], pairs[first])
    return {name: pairs.get(name, name) for name in run.units}


def _bare(name: str) -> str:
    last = re.split(r"[/\\]", unicodedata.normalize("NFC", name).casefold())[-1]
    return last.lstrip("0") if last.isdecimal() else last


def _last_resorts(key: Content, run: Content, ids_agree: bool) -> Iterable[tuple[str, str]]:
    if not (key.records and run.records):
        return zip(run.units, run.units, strict=True)
    ids_mean_nothing = not ids_agree and len(key.units) == len(run.units)
    in_order = zip(run.units, key.units, strict=False)
    return [(own, ours) for own, ours in in_order if ids_mean_nothing or None in (run.records[own], key.records[ours])]
