"""A key and its runs: read, paired, and put in the same terms."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from offkey.model import Annotation, Document, OffkeyError, Severity, Side
from offkey.offsets.conventions import PLAIN, Convention, Ruler
from offkey.tasks.spans.browser_units import counting_of
from offkey.tasks.spans.content import Content
from offkey.tasks.spans.faults import report_documents, report_repeats, report_texts
from offkey.tasks.spans.pairing import key_names
from offkey.tasks.spans.rules import SpanRules
from offkey.tasks.spans.settings import Settings
from offkey.tasks.spans.sides import read_side
from offkey.tasks.spans.spellings import accent_twins, break_like
from offkey.tasks.spans.texts import Texts
from offkey.tasks.spans.tokens import RebuiltText, place_in_texts
from offkey.tasks.task import Reading, Request


def read_corpus(request: Request) -> Reading:
    settings = Settings.from_options(request.options)
    key = read_side(request.key, request, is_key=True) if request.key else None
    runs = [read_side(source, request, is_key=False) for source in request.runs or request.sources]
    if not request.runs:
        runs[0].source = replace(runs[0].source, name="system")
    if key and not (key.units or key.sentences):
        _refuse_empty(key)
    contents = [key, *runs] if key else runs
    has_offsets = not all(content.sentences for content in contents)
    documents, by_sentence = _settle_documents(request, key, runs)

    conventions = []
    for content in contents:
        words = request.options["key_offsets" if content is key else "offsets"]
        # Tokens have no offsets to declare.
        convention = PLAIN if content.sentences else PLAIN.declared(words)
        if content.may_count_utf16 and not words:
            convention = counting_of(content, documents)
        if not content.sentences:
            _convert(content, convention, documents)
            report_repeats(content)
        if key and content is not key:
            break_like(content, key, documents)
        report_documents(content, None if content is key else key, documents)
        conventions.append(convention)
    settings = settings.with_accents_of([label for content in contents for label in _labels(content)])
    sides = [_side(*pair, settings, keeps_all=key is not None) for pair in zip(contents, conventions, strict=True)]
    quoted = {place: cell for content in contents for place, cell in content.quoted.items()}
    rules = SpanRules(settings, sides, documents, quoted, "sentence" if by_sentence else "document")
    rules.has_offsets = has_offsets
    return Reading(sides[0] if key else None, sides[bool(key) :], documents, rules)


def _labels(content: Content) -> list[str]:
    return sorted({annotation.label for annotations in content.units.values() for annotation in annotations})


def _refuse_empty(key: Content) -> None:
    for problem in key.problems:
        if problem.severity is Severity.ERROR:
            raise OffkeyError(f"{problem.message} Nor is anything else in the key.", problem.file, problem.line)
    raise OffkeyError("The key holds no spans and no documents.", key.source.label)


def _settle_documents(
    request: Request, key: Content | None, runs: Sequence[Content]
) -> tuple[Mapping[str, Document], bool]:
    """Give every side the key's names for documents. Returns the texts, and whether the units are sentences."""
    contents = [key, *runs] if key else list(runs)
    if contents[0].sentences and not any(content.units for content in contents):
        rebuilt = RebuiltText(contents[0])
        for content in contents:
            rebuilt.place(content)
        return rebuilt.documents, rebuilt.by_sentence

    twins = accent_twins([name for content in contents for name in content.units])
    for content in contents if twins else ():
        _rename(content, {name: twins.get(name, name) for name in content.units})
    texts = Texts(request, contents)
    for content in contents:
        if content.sentences:
            place_in_texts(content, texts.every(contents))
    for run in runs if key else ():
        assert key
        _rename(run, key_names(key, run, texts.document))
        report_texts(run, key)
    left_out = key.declined if key else set()
    for content in contents:
        for name in content.declined | left_out:
            content.units.pop(name, None)
    names = dict.fromkeys(name for content in contents for name in content.units)
    return {name: texts.document(name) for name in names}, False


def _rename(content: Content, names: Mapping[str, str]) -> None:
    if all(old == new for old, new in names.items()):
        return
    content.own_names = {new: content.own_names.get(old, old) for old, new in names.items()}
    units, content.units = content.units, {}
    for old, own in units.items():
        content.units.setdefault(names[old], []).extend(replace(each, document=names[old]) for each in own)
    content.records |= {names[old]: own for old, own in content.records.items() if old in names}
    content.declined = {names[old] for old in content.declined}
    content.places |= {names[old]: place for old, place in content.places.items() if old in names}
    texts = {names[old]: Document(names[old], text.needed_text, text.file) for old, text in content.texts.items()}
    content.texts.clear()
    content.texts.update(texts)


def _convert(content: Content, convention: Convention, documents: Mapping[str, Document]) -> None:
    if convention == PLAIN:
        return
    textless = [name for name in content.units if convention.needs_text and documents[name].needed_text() is None]
    if textless:
        message = f"Offsets in {convention} cannot be converted without the text, so they are compared as written."
        content.warn(f"{message} Give --text.", *content.places[textless[0]], textless[0])

    def placed(annotation: Annotation, ruler: Ruler) -> Annotation:
        spans, written = ruler.place(annotation.spans)
        return replace(annotation, spans=spans, written=written) if written else annotation

    for name, annotations in content.units.items():
        ruler = Ruler(convention, documents[name].text if convention.needs_text else None)
        annotations[:] = [placed(annotation, ruler) for annotation in annotations]


def _side(content: Content, convention: Convention, settings: Settings, keeps_all: bool) -> Side:
    """Scoring selects the labels itself, so that a correction reaches every row. A run alone is not scored."""
    units = content.units
    if equated := settings.label_map:
        content.label_map = equated
        used = _labels(content)
        content.own_labels = {equated[old]: old for old in used if old in equated and equated[old] not in used}
        for annotations in units.values():
            annotations[:] = [replace(a, label=equated[a.label]) if a.label in equated else a for a in annotations]
    shown = units if keeps_all else {name: settings.selected(annotations) for name, annotations in units.items()}
    content.sentences = []
    source = content.source
    return Side(source.name, shown, content.problems, source.label, str(content.format), str(convention), content)
