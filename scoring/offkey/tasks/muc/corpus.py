"""A key and its runs, read whole."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from offkey.files.source import SourceFile
from offkey.files.text import split_lines
from offkey.model import Annotation, Document, OffkeyError, Problem, Severity, Side
from offkey.model.wording import listed
from offkey.offsets.alignment import text_difference
from offkey.tasks.muc.config import Configuration
from offkey.tasks.muc.drift import DRIFTS, REALIGNED, realigned
from offkey.tasks.muc.kinds import Kind
from offkey.tasks.muc.layout import Bundle, Corpus, Layout, key_bundle, run_bundles
from offkey.tasks.muc.read_tags import read_tags
from offkey.tasks.muc.read_templates import read_templates
from offkey.tasks.muc.rules import ChainRules, SlotRules
from offkey.tasks.muc.search import Search
from offkey.tasks.muc.settings import DEFAULTS, Settings
from offkey.tasks.muc.sgml import tagged_documents, with_plain_line_ends
from offkey.tasks.muc.texts import Texts
from offkey.tasks.swapping import WRONG_WAY_ROUND, swap_warning
from offkey.tasks.task import Reading, Request

_KEY_ONLY = ("ALT", "MIN", "STATUS", "OBJ_STATUS")


def read_corpus(request: Request, configuration: Configuration | None = None) -> Reading:
    if configuration is None and request.options["config"]:
        configuration = Configuration(request.options["config"])
    offered = [run_bundles(source) for source in request.runs]
    responses = [bundle for bundles in offered for bundle in bundles]
    key = key_bundle(request.key, _wanted(configuration, responses)) if request.key else None
    kind = _task_of(configuration, key, responses)
    settings = configuration.settings(kind) if configuration else DEFAULTS[kind]
    if request.options["intended_rules"]:
        settings = settings._replace(defects=frozenset())
    settings = settings._replace(realigns=request.options["realign"] and kind.is_inline)
    runs = [bundle for bundles in offered for bundle in (_of_task(bundles, kind) if key else bundles)]
    (key or runs[0]).problems += configuration.problems if configuration else ()

    reader = _Reader(request)
    key_side = reader.read(key, settings, is_key=True) if key else None
    sides = []
    for done, run in enumerate(runs):
        request.progress("Reading the runs", done, len(runs))
        # With no key, the responses to all four tasks can be looked through at once.
        own = kind if key else run.kind or run.named_kind or kind
        sides.append(reader.read(run, settings if own.suits(kind) else DEFAULTS[own], is_key=False))
    if key_side:
        sides = [replace(side, problems=[*side.problems, *_swap_warning(key_side, side)]) for side in sides]
    corpus = Corpus(reader.documents, sides)
    rules = ChainRules(corpus) if kind is Kind.CO else SlotRules(settings, corpus)
    return Reading(key_side, sides, reader.documents, rules)


def _swap_warning(key: Side, run: Side) -> list[Problem]:
    """Where the names give it away, that is said already."""

    def has_leeway(side: Side) -> bool:
        return any(name in _KEY_ONLY or " (" in name for each in side.annotations() for name, _ in each.fields)

    if swap_warning(key, run) or has_leeway(key) or not has_leeway(run):
        return []
    message = f"{WRONG_WAY_ROUND}: the run has optional or alternative answers, and the key has none."
    return [Problem(Severity.WARNING, message, run.path)]


def _wanted(configuration: Configuration | None, responses: Sequence[Bundle]) -> Kind | None:
    kinds = {configuration.kind} if configuration and configuration.kind else {each.kind for each in responses}
    return kinds.pop() if len(kinds) == 1 else None


def _task_of(configuration: Configuration | None, key: Bundle | None, runs: Sequence[Bundle]) -> Kind:
    bundles = [key, *runs] if key else runs
    if configuration and configuration.kind:
        found = bundles[0].kind
        if found and found is not configuration.kind and (found.is_inline or configuration.kind.is_inline):
            message = f"It holds {found.noun}, but {configuration.path} is for {configuration.kind.noun}."
            raise OffkeyError(message, bundles[0].label)
        return configuration.kind
    kinds = [*(each.kind for each in bundles), *(each.named_kind for each in bundles)]
    return next(filter(None, kinds), Kind.NE)


def _of_task(bundles: Sequence[Bundle], kind: Kind) -> list[Bundle]:
    """A submission may hold responses to other tasks too. Names decide where the content leaves it open."""
    chosen = [each for each in bundles if each.kind is None or each.kind.suits(kind)]
    if len(chosen) > 1:
        chosen = [each for each in chosen if kind in (each.kind, each.named_kind)] or chosen
    if not chosen:
        found = listed(sorted({each.kind.noun for each in bundles if each.kind}))
        raise OffkeyError(f"It holds {found}, but the key is for {kind.noun}.", bundles[0].source.label)
    if others := [each.name for each in bundles if each not in chosen]:
        message = f"Not scored, since the key is for {kind.noun}: {listed(others, 20)}."
        chosen[0].problems.append(Problem(Severity.NOTE, message, chosen[0].source.label))
    return chosen


class _Reader:
    def __init__(self, request: Request) -> None:
        self.documents: dict[str, Document] = {}
        self._texts = Texts(request.text, request.sources[0])
        # What a response's own copy of each text must equal.
        self._originals: dict[str, str] = {}
        self._has_only_texts = request.key is None and request.text is not None
        self._realigned: dict[str, Sequence[Annotation]] = {}

    def read(self, bundle: Bundle, settings: Settings, is_key: bool) -> Side:
        units: dict[str, Sequence[Annotation]] = {}
        problems = list(bundle.problems)
        self._realigned = {}
        for file, content in bundle.contents.items():
            found: list[Problem] = []
            read = self._tagged if settings.kind.is_inline else self._templates
            before = len(units)
            for name, annotations, line in read(file, content, settings, is_key, found):
                if units.setdefault(name, annotations) is not annotations:
                    message = "This document was given before. Only the first copy is scored."
                    found.append(Problem(Severity.ERROR, message, file.label, line, name))
            if len(units) == before and not found:
                wanted = "<DOC> element" if settings.kind.is_inline else "template object"
                message = f"It holds no {wanted}." if content.strip() else "The file is empty."
                found.append(Problem(Severity.ERROR, message, file.label, 1))
            problems += sorted(found, key=lambda problem: problem.line or 0)
        if units and not any(units.values()):
            message = f"It has no tag for {settings.kind.noun}. Are these the bare texts?"
            problems.append(Problem(Severity.WARNING, message, bundle.label))
        if is_key and not units:
            first = next(problem for problem in problems if problem.severity is Severity.ERROR)
            raise OffkeyError(f"{first.message} The key has nothing to score.", first.file, first.line)
        layout = Layout(bundle, settings, self._realigned)
        return Side(bundle.name, units, problems, bundle.label, f"MUC {settings.kind}", layout=layout)

    def _tagged(
        self, file: SourceFile, content: str, settings: Settings, is_key: bool, problems: list[Problem]
    ) -> Iterator[tuple[str, Sequence[Annotation], int | None]]:
        for document in tagged_documents(with_plain_line_ends(content), settings.kind, file.label, problems):
            name, text = document.name, document.text
            originals: Mapping[str, str] = self._texts.collected if self._has_only_texts else self._originals
            original = self._originals.setdefault(name, text) if is_key else originals.get(name, text)
            if original != text and not is_key:
                consequence = REALIGNED if settings.realigns else DRIFTS
                problems += text_difference(
                    original, text, file.label, name, consequence, document.line, Severity.WARNING
                )
                if settings.realigns:
                    document = realigned(document, original)
                else:
                    self._realigned.setdefault(
                        name, read_tags(realigned(document, original), settings.kind, file.label, [])
                    )
            self.documents.setdefault(name, Document(name, document.text, file.label))
            yield name, read_tags(document, settings.kind, file.label, problems), document.line

    def _templates(
        self, file: SourceFile, content: str, settings: Settings, is_key: bool, problems: list[Problem]
    ) -> Iterator[tuple[str, Sequence[Annotation], int | None]]:
        search = Search(settings, Corpus(self.documents, ()).text)
        for name, objects in read_templates(
            split_lines(content), file.label, settings, search, is_key, problems
        ).items():
            self.documents.setdefault(name, self._texts.document(name))
            yield name, objects, objects[0].line
