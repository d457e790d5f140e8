"""A key and its runs in any formats that hold spans: read, paired, and put in the same terms."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from types import MappingProxyType
from typing import Any, NamedTuple

from offkey.corpus.browser_units import counting_of
from offkey.corpus.contents import Contents, read_contents
from offkey.corpus.faults import report_documents, report_repeats, report_texts
from offkey.corpus.grounding import findings_in, grounded, with_given_texts
from offkey.corpus.names import key_names, renamed
from offkey.corpus.placing import changed, converted, matching_frames, moved, plain_frame
from offkey.corpus.records import as_records, sentence_texts
from offkey.corpus.request import Request
from offkey.corpus.sentence_pairs import spelled
from offkey.corpus.spellings import accent_twins, broken_like
from offkey.corpus.team import in_common_terms, readers_in
from offkey.corpus.tokens import RebuiltText, placed_in_texts, sentences_of, with_loose_tags_treated
from offkey.files.source import Source
from offkey.files.texts import TextFinder
from offkey.formats.format import Entry
from offkey.formats.registry import FORMATS, with_formats
from offkey.model import Annotation, Code, Document, Layer, OffkeyError, Severity, Side
from offkey.model.annotation import selected_text
from offkey.model.grounding import GROUNDING
from offkey.model.schemes.spans import CONCEPT
from offkey.model.schemes.structures import layer_of
from offkey.model.wording import counted, listed
from offkey.offsets.alignment import text_difference
from offkey.offsets.conventions import Convention, Ruler


class SpanCorpus(NamedTuple):
    sides: Sequence[Side]
    """The key first, if there is one."""
    documents: Mapping[str, Document]
    by_sentence: bool
    has_offsets: bool
    tokens: Mapping[str, str] = MappingProxyType({})
    """The key's in each document, with blank space between them, where it has tokens."""


class _Texts:
    """Looks in --text, in the key, in the runs, and beside them. A copy with tags in it comes last of all."""

    def __init__(self, request: Request, contents: Sequence[Contents]) -> None:
        given, held = request.text, list(contents)
        self._given: Mapping[str, Document] = {}
        if given and given.is_file and (kind := _holder_of_texts(given)):
            holder = request._replace(key=replace(given, format=kind))
            read = read_contents(holder.open(holder.sources[0]))
            has_tokens = not request.key and sentences_of(read)
            self._given, given = sentence_texts(read) if has_tokens else _texts_in([read]), None
        self._finder = TextFinder(given, request.sources, request.encoding)
        self.hold(held, ())
        firsts = [list(islice(each.entries, 20)) for each in contents if not sentences_of(each)]
        self._finder.look_further(n for own in firsts if not any(self.document(n).has_text for n in own) for n in own)

    def hold(self, contents: Sequence[Contents], own_names: Sequence[Mapping[str, str]]) -> None:
        self._other_names = {new: old for own in own_names for new, old in own.items()}
        self._held = _texts_in([each for each in contents if not _is_inline(each)])
        self._inline = _texts_in([each for each in contents if _is_inline(each)])

    def document(self, name: str) -> Document:
        if self._finder.given and (given := self._found(name)).has_text:
            return given
        found = self._given.get(name) or self._held.get(name) or self._found(name)
        return found if found.has_text else self._inline.get(name, found)

    def _found(self, name: str) -> Document:
        """A text may go by a run's name for its document, as where the key's format drops the signs in names."""
        found = self._finder.document(name)
        if found.has_text or name not in self._other_names:
            return found
        other = self._given.get(self._other_names[name]) or self._finder.document(self._other_names[name])
        return Document(name, other.needed_text, other.file) if other.has_text else found

    def given(self) -> Mapping[str, Document]:
        names = self._given or self._finder.names() if self._given or self._finder.given else ()
        return {name: self.document(name) for name in names}

    def every(self, contents: Sequence[Contents]) -> Mapping[str, Document]:
        """With those that no annotation mentions."""
        names = [name for each in contents if not sentences_of(each) for name in each.entries]
        return {name: self.document(name) for name in dict.fromkeys([*names, *self._given, *self._finder.names()])}


def read_spans(request: Request) -> SpanCorpus:
    key = read_side(request, request.key, None) if request.key else None
    if key and not key.entries:
        _refuse_empty(key)
    sources = request.runs or [replace(request.sources[0], name="system")]
    return against_each_other(request, key, [read_side(request, source, key) for source in sources])


def read_everyone(request: Request) -> SpanCorpus:
    """Each annotator once, as a run with no key."""
    contents = [
        _adjudicable(_plain(request, read_contents(reader, request.progress))) for reader in readers_in(request)
    ]
    return against_each_other(request, None, in_common_terms(contents))


def against_each_other(request: Request, key: Contents | None, runs: list[Contents]) -> SpanCorpus:
    contents = [key, *runs] if key else runs
    tagged = [bool(sentences_of(each)) for each in contents]
    if tagged[0] and all(is_tagged or not each.entries for each, is_tagged in zip(contents, tagged, strict=True)):
        rebuilt = RebuiltText(contents[0])
        contents = list(map(rebuilt.placed, contents))
        for each in contents:
            report_documents(each, contents[0] if key and each is not contents[0] else None, rebuilt.documents)
        tokens = {name: each.text or "" for name, each in rebuilt.documents.items()}
        return SpanCorpus(
            [each.side() for each in contents], rebuilt.documents, rebuilt.by_sentence, not all(tagged), tokens
        )
    if key and tagged[0]:
        contents[0] = as_records(key, runs, _Texts(request, []).given() if request.text else {})
    if not key and request.text:
        contents = [
            with_given_texts(each, _Texts(request, []).given()) if _has_replies(each) else each for each in contents
        ]
    contents, texts, own_names = _settled(request, contents)
    contents = [grounded(each, texts.document) for each in contents]
    has_offsets = [
        each.reader.has_offsets and not (is_tagged or _is_inline(each))
        for each, is_tagged in zip(contents, tagged, strict=True)
    ]
    texts.hold(contents, own_names)
    documents = {name: texts.document(name) for each in contents for name in each.entries}
    if key:
        documents |= {name: entry.text for name, entry in contents[0].entries.items() if entry.frame and entry.text}
    sides = []
    for index, each in enumerate(contents):
        against = contents[0] if key and index else None
        convention = _convention(each, texts) if has_offsets[index] else each.reader.convention
        each = _aligned(_converted(each, convention, texts), against, texts, documents, has_offsets[index])
        report_repeats(each)
        report_documents(each, against, documents)
        contents[index] = broken_like(each, against, documents) if against else each
        is_converted = convention != each.reader.convention
        sides.append(
            contents[index].side(convention, own_names=own_names[index], is_converted=is_converted, **_grounding(each))
        )
    tokens = {name: entry.tokens for name, entry in contents[0].entries.items() if entry.tokens}
    return SpanCorpus(sides, documents, False, any(has_offsets), tokens)


def _has_replies(contents: Contents) -> bool:
    return any(entry.reply for entry in contents.entries.values())


def _grounding(contents: Contents) -> dict[str, Any]:
    if GROUNDING not in contents.reader.derived_fields:
        return {}
    replies = {name: entry.reply for name, entry in contents.entries.items() if entry.reply}
    return {"replies": replies, "findings": findings_in(contents)}


def read_side(request: Request, source: Source, key: Contents | None) -> Contents:
    properties = []
    if key and key.reader.opening.format.campaign != "spans":
        spans = (each for entry in key.entries.values() for each in entry.annotations if each.spans)
        properties = sorted(
            {name for each in spans for name in each.properties} - {CONCEPT, *key.reader.derived_fields}
        )
    size = (sum(len(entry.sentences) for entry in key.entries.values()) or len(key.entries)) if key else 0
    return _plain(
        request, read_contents(request.open(source, key and key.reader, properties, size), request.progress, key)
    )


def _plain(request: Request, contents: Contents) -> Contents:
    reader = contents.reader
    if not reader.holds_spans:
        raise OffkeyError(f"This is {reader.title}, which cannot be scored as plain spans.", reader.source.label)
    if _is_inline(contents):
        every = [each for entry in contents.entries.values() for each in entry.annotations]
        reader.ledger.kept.update(each.label for each in every if not reader.is_plain(each))
        units = {name: list(filter(reader.is_plain, entry.annotations)) for name, entry in contents.entries.items()}
        contents = contents.with_annotations(units)
    return with_loose_tags_treated(contents, bool(request.options.get("strict_tags")))


def _adjudicable(contents: Contents) -> Contents:
    """Disputes are over spans, and over the relations that a gold in the input's format can hold."""
    kind, units = contents.reader.opening.format, {}
    layers = {Layer.SPANS} if kind.name == "records" else {Layer.SPANS, Layer.RELATIONS}
    for name, entry in () if kind.picks_files else contents.entries.items():
        units[name] = [a for a in entry.annotations if layer_of(a) in layers and all(end.spans for _, end in a.links)]
        contents.reader.ledger.kept["annotation that is not adjudicated"] += len(entry.annotations) - len(units[name])
    return contents.with_annotations(units)


def _refuse_empty(key: Contents) -> None:
    for problem in key.reader.ledger.problems:
        if problem.severity is Severity.ERROR:
            message = f"{problem.message} Nor is anything else in the key."
            raise OffkeyError(message, problem.file, problem.line, code=problem.code)
    raise OffkeyError("The key holds no spans and no documents.", key.reader.source.label, code=Code.EMPTY_FILE)


def _holder_of_texts(source: Source) -> str:
    try:
        (known,) = with_formats([source])
    except OffkeyError:
        return ""
    return known.format if known.format not in ("table", "replies") and FORMATS[known.format].holds_spans else ""


def _texts_in(contents: Sequence[Contents]) -> dict[str, Document]:
    return {name: entry.text for each in reversed(contents) for name, entry in each.entries.items() if entry.text}


def _is_inline(contents: Contents) -> bool:
    return any(entry.frame for entry in contents.entries.values())


def _settled(request: Request, contents: Sequence[Contents]) -> tuple[list[Contents], _Texts, list[dict[str, str]]]:
    """Every side with the key's names for documents; the texts; and each side's own names for those that it changed."""
    twins = accent_twins([name for each in contents for name in each.entries])
    contents = [renamed(each, twins) for each in contents] if twins else contents
    texts = _Texts(request, contents)
    settled = [placed_in_texts(each, texts.every(contents)) if sentences_of(each) else each for each in contents]
    own_names = [{twins[name]: name for name in each.reader.documents if name in twins} for each in settled]
    for index, run in enumerate(settled[1:] if request.key else (), 1):
        names = key_names(settled[0], run, texts.document)
        own_names[index] |= {new: own_names[index].get(old, old) for old, new in names.items() if old != new}
        settled[index] = renamed(run, names)
        report_texts(settled[index], settled[0])
    texts.hold(settled, own_names)
    declined = [{name for name, entry in each.entries.items() if entry.is_declined} for each in settled]
    for index, each in enumerate(settled):
        if left_out := declined[index] | (declined[0] if request.key else set()):
            settled[index] = each._replace(entries={n: entry for n, entry in each.entries.items() if n not in left_out})
    return settled, texts, own_names


def _convention(contents: Contents, texts: _Texts) -> Convention:
    reader = contents.reader
    words = reader.opening.option("offsets")
    return (
        counting_of(contents, texts.document)
        if reader.may_count_utf16 and not words
        else reader.convention.declared(words)
    )


def _converted(contents: Contents, convention: Convention, texts: _Texts) -> Contents:
    if not str(convention):
        return contents
    found = {name: texts.document(name).needed_text() if convention.needs_text else "" for name in contents.entries}
    textless = [name for name, text in found.items() if text is None]
    if textless and convention != contents.reader.convention:
        first = contents.entries[textless[0]]
        message = f"Offsets in {convention} cannot be converted without the text, so they are compared as written."
        contents.reader.ledger.report(Code.NO_TEXT, f"{message} Give --text.", first.file, first.line, textless[0])
    rulers = {name: Ruler(convention, text) for name, text in found.items()}
    return contents.with_annotations(
        {n: converted(each.annotations, rulers[n]) for n, each in contents.entries.items()}
    )


def _with_words(text: str, annotation: Annotation) -> Annotation:
    """What it says that it selects, spaced as the text has that."""
    words = selected_text(annotation, text) or ""
    return (
        replace(annotation, text=words)
        if annotation.spans and spelled(annotation.text or "") == spelled(words)
        else annotation
    )


def _is_respaced(side: Contents, entry: Entry, shown: Document) -> bool:
    """Whether a record has the text that is shown, but for blank space."""
    if not (side.reader.lists_records and entry.text and entry.text is not shown):
        return False
    ours, theirs = (shown.text or "").rstrip(), (entry.text.text or "").rstrip()
    return ours != theirs and spelled(ours) == spelled(theirs)


def _aligned(
    side: Contents, key: Contents | None, texts: _Texts, documents: Mapping[str, Document], has_offsets: bool
) -> Contents:
    """Where a side's spans are in another copy of the text than the one that is shown, they are moved into that."""
    units, ledger = {}, side.reader.ledger
    for name, entry in side.entries.items():
        shown = key.entries[name].frame if key and name in key.entries else None
        if (
            not (entry.frame or shown or _is_respaced(side, entry, documents[name]))
            or (text := documents[name].needed_text()) is None
        ):
            continue
        own = entry.frame or plain_frame(
            (texts.document(name) if shown else entry.text or documents[name]).needed_text() or text
        )
        if own.text == text:
            continue
        is_respaced = not (entry.frame or shown)
        ours, theirs = (plain_frame(text), own) if is_respaced else matching_frames(shown or plain_frame(text), own)
        if ours.body_text.split() != theirs.body_text.split() and not is_respaced:
            consequence = "Its spans are moved onto the key's words."
            ledger.problems += text_difference(
                ours.body_text, theirs.body_text, entry.file, name, consequence, own.line
            )
        placed = moved(entry.annotations, ours, theirs, has_offsets)
        if is_respaced:
            placed = changed(placed, partial(_with_words, text))
        units[name] = [new for old, new in zip(entry.annotations, placed, strict=True) if new.spans or not old.spans]
        ledger.unread["span outside the key's text"] += len(placed) - len(units[name])
    if units:
        where = f"{counted(len(units), 'document')} ({listed(list(units), 3)})"
        message = f"Its copy of the text is not the key's in {where}, so its spans there are placed by their words."
        ledger.report(Code.ALIGNED, message, side.reader.source.label)
    return side.with_annotations(units)
