"""Several annotators' work: who there is, what each did, and which of their documents are one."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from os.path import commonprefix

from offkey.corpus.contents import Contents
from offkey.corpus.faults import report_texts
from offkey.corpus.names import key_names, renamed
from offkey.corpus.request import Request
from offkey.corpus.shares import by_annotator, finished, shares_for, take
from offkey.corpus.tokens import sentences_of
from offkey.files.source import Source, SourceFile, bare_name
from offkey.formats.format import Entry, Ledger, Reader
from offkey.formats.registry import FORMATS, rating, with_formats
from offkey.model import Code, Document, OffkeyError
from offkey.model.wording import counted, listed

MOST_ANNOTATORS = 40


def check_size(names: Sequence[object], path: str) -> None:
    if len(names) < 2:
        raise OffkeyError("It holds the work of fewer than two annotators. Give a file or a folder for each.", path)
    if len(names) > MOST_ANNOTATORS:
        raise OffkeyError(
            f"That makes {len(names):,} annotators, and the limit is {MOST_ANNOTATORS}. "
            "Give a file or a folder for each annotator, not for each document."
        )


def picked(names: Sequence[str], wanted: Sequence[str], path: str) -> Sequence[str]:
    if unknown := [name for name in wanted if name not in names]:
        raise OffkeyError(f"It has no finished work by {listed(unknown)}. Its annotators: {listed(names, 20)}.", path)
    chosen = list(dict.fromkeys(wanted)) or names
    check_size(chosen, path)
    return chosen


def parts_of(source: Source, formats: Sequence[str]) -> list[Source]:
    """Each file or folder directly inside that holds annotations."""
    depth = len(commonprefix([file.parts[:-1] for file in source.files]))  # noqa: RUF071
    inside: dict[str, list[SourceFile]] = {}
    for file in () if source.is_file else source.files:
        inside.setdefault(file.parts[depth], []).append(file)
    parts = []
    for name, files in inside.items():
        path = source.path and source.path.joinpath(*files[0].parts[: depth + 1])
        is_file = len(files[0].parts) == depth + 1
        part = Source(bare_name(name), path, files, is_file, format=source.format * source.is_format_named)
        if any(rating(part, FORMATS[each]) for each in formats):
            parts.append(with_formats([part], formats)[0])
    return parts


def readers_in(request: Request) -> list[Reader]:
    """One for each annotator."""
    sources, wanted = request.runs, request.options.get("annotators") or ()
    whole, people, has_names = sources[0], [], False
    if len(sources) == 1 and (whole.is_file or FORMATS[whole.format].picks_files or whole.format == "brat"):
        reader = request.open(whole)
        has_names = any(share.annotator for share in reader.shares)
        people = list(_people(reader, wanted, is_alone=True))
    if len(people) < 2 and not has_names:
        if len(sources) == 1 and not whole.is_file:
            sources = parts_of(whole, [each.name for each in FORMATS.ours() if each.campaign == "spans"])
            check_size(sources, whole.label)
        readers: list[Reader] = []
        for source in sources:
            readers.append(
                request.open(source, next((each for each in readers if each.source.format == source.format), None))
            )
        people = [each for reader in readers for each in _people(reader, wanted, is_alone=len(readers) == 1)]
    named: dict[str, Reader] = {}
    for each in people:
        each.name = each.name if each.name not in named else f"{each.name} ({each.source.name})"
        named[each.name] = each
    return [named[name] for name in picked(list(named), wanted, whole.label if len(request.runs) == 1 else "")]


def _people(reader: Reader, wanted: Sequence[str], is_alone: bool) -> Iterator[Reader]:
    shares = shares_for(reader, wanted, is_alone)
    if not shares:
        yield reader
        return
    if any(share.progress == "gold" for share in shares):
        reader.ledger.report(
            Code.LEFT_OUT, "Its curated documents are left out: they are no vote.", reader.source.label
        )
    work = by_annotator(finished(reader, [share for share in shares if share.progress != "gold"]), reader.ledger)
    for number, (name, own) in enumerate(work.items()):
        person = copy(reader)
        # What listing showed is told once.
        person.ledger = Ledger() if number else reader.ledger
        person.name = name if name and (len(work) > 1 or name in wanted) else reader.name
        person.is_one_of_several = len(work) > 1
        take(person, own)
        yield person


def in_common_terms(contents: Sequence[Contents]) -> list[Contents]:
    """With one name for each document. Where a table lacks one, its annotator is taken to have found nothing there."""
    if any(map(sentences_of, contents)):
        return list(contents)
    known = _Documents()
    names = [known.names_for(each) for each in contents]
    settled: list[Contents] = []
    for each, own in zip(contents, names, strict=True):
        final = {old: known.neutral.get(new, new) for old, new in own.items()}
        each.reader.originals = {final[name]: held for name, held in each.reader.originals.items() if name in final}
        done = each._replace(entries={name: entry for name, entry in each.entries.items() if name in final})
        settled.append(renamed(done, final))
    every = {name: entry for each in reversed(settled) for name, entry in each.entries.items()}
    for place, each in enumerate(settled):
        differing = {n: e for n, e in each.entries.items() if _words(e) != _words(every[n]) and e is not every[n]}
        report_texts(each._replace(entries=differing), each._replace(entries=every))
        if not each.reader.lists_empty_documents and (absent := sorted(every.keys() - each.entries.keys())):
            message = (
                f"{each.reader.name} has nothing in {counted(len(absent), 'document')}: {listed(absent)}. "
                "A table cannot say what was not done, so the others' annotations count as disagreements; "
                "--documents can leave them out."
            )
            each.reader.ledger.problems.append(Code.NOT_SHARED.problem(message))
            settled[place] = each._replace(entries={**each.entries, **dict.fromkeys(absent, Entry(()))})
    return settled


def _words(entry: Entry) -> str | None:
    """Without blank space, which some exports lose."""
    text = entry.text.text if entry.text else None
    return None if text is None else "".join(text.split())


class _Documents:
    def __init__(self) -> None:
        self.neutral: dict[str, str] = {}
        """`doc1` for what is `A_doc1` to one annotator and `B_doc1` to another."""
        self._texts: dict[str, int | None] = {}
        self._by_text: dict[int | None, list[str]] = {}
        self._all: Contents | None = None

    def names_for(self, own: Contents) -> Mapping[str, str]:
        """By name or, where names are the tool's or differ, by text."""
        reader = own.reader
        texts = {
            name: (words and hash(words)) or None
            for name, entry in own.entries.items()
            if not entry.is_declined
            for words in [_words(entry)]
        }
        by_name = not reader.lists_records
        names = {
            n: n
            for n, text in texts.items()
            if n in self._texts and (by_name or None in (text, self._texts[n]) or self._texts[n] == text)
        }
        taken = set(names.values())
        for name, text in texts.items():
            twins = (each for each in self._by_text.get(text, ()) if each not in taken)
            if name not in names and text and (twin := next(twins, None)):
                names[name] = twin
                taken.add(twin)
                if (rest := name.partition("_")[2]) and rest == twin.partition("_")[2] and rest not in self._texts:
                    self.neutral[twin] = rest
        if self._all and by_name:
            known = self._all._replace(entries={name: Entry(()) for name in self._texts if name not in taken})
            names |= key_names(
                known, own._replace(entries={n: own.entries[n] for n in texts if n not in names}), Document
            )
        self._all = self._all or (own if by_name else None)
        for name, text in texts.items():
            if name not in names:
                names[name] = f"{name} ({reader.name})" if name in self._texts else name
            if names[name] not in self._texts:
                self._texts[names[name]] = text
                self._by_text.setdefault(text, []).append(names[name])
        return {name: names[name] for name in texts}
