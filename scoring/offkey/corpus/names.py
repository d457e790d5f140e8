"""Which of the key's documents each of a run's is, where their names do not say."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from functools import partial
from itertools import islice

from offkey.corpus.contents import Contents
from offkey.corpus.placing import changed
from offkey.corpus.sentence_pairs import spelled
from offkey.formats.document_files import KeyNames
from offkey.formats.format import Entry
from offkey.model import Code, Document, OffkeyError
from offkey.model.wording import counted


def renamed(contents: Contents, names: Mapping[str, str]) -> Contents:
    if all(names.get(old, old) == old for old in contents.entries):
        return contents
    entries: dict[str, Entry] = {}
    for old, entry in contents.entries.items():
        new = names.get(old, old)
        annotations = changed(entry.annotations, partial(replace, document=new))
        text = entry.text and Document(new, entry.text.needed_text, entry.text.file)
        earlier = entries[new].annotations if new in entries else ()
        entries[new] = entry._replace(annotations=[*earlier, *annotations], text=text)
    return contents._replace(entries=entries)


def key_names(key: Contents, run: Contents, find: Callable[[str], Document]) -> Mapping[str, str]:
    """By id, else by equal text, else by order. A document that the key lacks gets a name that the key does not use."""
    if not (key.reader.lists_records or run.reader.lists_records):
        names = _respelled(key, run)
        return {**_by_text(key, run, names), **names} if key.reader.pairs_by_text or run.reader.pairs_by_text else names
    ours = {name: (entry.text or find(name)).needed_text() for name, entry in key.entries.items()}
    elsewhere = Document if run.reader.lists_records else find
    theirs = {name: (entry.text or elsewhere(name)).text for name, entry in run.entries.items()}
    ours, theirs = ({name: text and spelled(text) for name, text in own.items()} for own in (ours, theirs))
    by_text: defaultdict[str | None, list[str]] = defaultdict(list)
    for name, text in reversed(ours.items()):
        by_text[text].append(name)
    by_text.pop(None, None)
    by_id = {_id_of(key, name, run): name for name in reversed(list(key.entries))}
    by_id.pop(None, None)
    if len(by_id) < len(key.entries) and key.reader.lists_records:
        # An id that several records have, as a document's sentences do, pairs none of them unless it names them.
        uses = Counter(entry.id for entry in key.entries.values())
        by_id = {own: name for own, name in by_id.items() if uses[key.entries[name].id] == 1 or name == own}
    pairs: dict[str, str] = {}
    free = set(key.entries)

    def pair(name: str, partner: str | None) -> None:
        if name not in pairs and partner in free:
            pairs[name] = partner
            free.remove(partner)

    for name, text in theirs.items():
        partner = by_id.get(_id_of(run, name, key))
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
    return {name: pairs.get(name) or (f"{name} (run)" if name in key.entries else name) for name in theirs}


def _by_text(key: Contents, run: Contents, names: Mapping[str, str]) -> dict[str, str]:
    """Of those that no name pairs."""
    taken = {*run.entries, *names.values()}
    ours = {
        name: text
        for name, entry in key.entries.items()
        if name not in taken and entry.text and (text := entry.text.text)
    }
    free = ((name, entry) for name, entry in run.entries.items() if name not in key.entries and name not in names)
    theirs = {name: text for name, entry in free if entry.text and (text := entry.text.text)}
    return _only_alike(ours, theirs, (ours | theirs).__getitem__)


def _id_of(side: Contents, name: str, other: Contents) -> str | None:
    own = side.entries[name].id if side.reader.lists_records else name
    return own and other.reader.name_for(own)


def _respelled(key: Contents, run: Contents) -> Mapping[str, str]:
    """A spreadsheet drops leading zeros, macOS decomposes accents, and a script may write the whole path."""
    ours, theirs = (
        [name for name in one.entries if name not in other.entries] for one, other in ((key, run), (run, key))
    )
    known = KeyNames(name for name in ours if "/" in name)
    tails = {name: known.name_for(name.rpartition("/")[2], name.split("/")[:-1]) for name in theirs if "/" in name}
    sure = _only_alike(ours, theirs, lambda name: run.reader.name_for(key.reader.name_for(name)))
    sure |= _only_alike([name for name in ours if name not in sure.values()], tails, lambda name: tails.get(name, name))
    taken = set(sure.values())
    pairs = _only_alike(
        [name for name in ours if name not in taken], [name for name in theirs if name not in sure], _bare
    )
    for first, partner in islice(pairs.items(), 1):
        message = f"“{first}” is taken for the key's “{partner}”. That pairs {counted(len(pairs), 'document')} in all."
        message, entry = f"{message} Other scorers need the same names.", run.entries[first]
        run.reader.ledger.report(Code.RENAMED_DOCUMENTS, message, entry.file, entry.line, partner)
    return sure | pairs


def _only_alike(ours: Collection[str], theirs: Collection[str], form: Callable[[str], str]) -> dict[str, str]:
    """Each of the run's names that shares its form with one of the key's, and with nothing else."""
    uses, partners = Counter(map(form, [*ours, *theirs])), {form(name): name for name in ours}
    return {name: partners[form(name)] for name in theirs if form(name) in partners and uses[form(name)] == 2}


def _bare(name: str) -> str:
    last = re.split(r"[/\\]", unicodedata.normalize("NFC", name).casefold())[-1]
    return last.lstrip("0") if last.isdecimal() else last


def _last_resorts(key: Contents, run: Contents, ids_agree: bool) -> Iterable[tuple[str, str]]:
    if not (key.reader.lists_records and run.reader.lists_records):
        return zip(run.entries, run.entries, strict=True)
    ids_mean_nothing = not ids_agree and len(key.entries) == len(run.entries)
    is_anonymous = not any(entry.text or (entry.id and ids_agree) for entry in run.entries.values())
    if is_anonymous and run.reader.record_count != key.reader.record_count:
        sizes = f"It has {counted(run.reader.record_count, 'record')} and the key {key.reader.record_count:,}"
        message = f"{sizes}, with no ids or texts in common to pair them by. Nothing says which are which."
        raise OffkeyError(message, run.reader.source.label, code=Code.SENTENCES_DIFFER)
    in_order = zip(run.entries.items(), key.entries.items(), strict=False)
    return [(own, ours) for (own, one), (ours, other) in in_order if ids_mean_nothing or None in (one.id, other.id)]
