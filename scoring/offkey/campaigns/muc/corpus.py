"""A key and its runs, read whole."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from offkey.campaigns.campaign import Reading
from offkey.campaigns.muc.context import Corpus
from offkey.campaigns.muc.drift import DRIFTS, REALIGNED, realigned
from offkey.campaigns.muc.rules import ChainRules, SlotRules
from offkey.corpus.contents import read_contents
from offkey.corpus.request import Request
from offkey.corpus.swapping import WRONG_WAY_ROUND, swap_warning
from offkey.formats.format import Opening
from offkey.formats.muc import FORMAT
from offkey.formats.muc.config import Configuration
from offkey.formats.muc.layout import Bundle, key_bundle, run_bundles
from offkey.formats.muc.read import MucReader
from offkey.formats.muc.texts import Collected
from offkey.model import Annotation, Code, Document, OffkeyError, Problem, Severity, Side
from offkey.model.schemes.muc import Kind
from offkey.model.schemes.muc_settings import DEFAULTS, Settings
from offkey.model.wording import listed
from offkey.offsets.alignment import text_difference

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
    if kind is Kind.CO:
        return Reading(key_side, sides, reader.documents, ChainRules(corpus))
    return Reading(key_side, sides, reader.documents, SlotRules(settings, corpus))


def _swap_warning(key: Side, run: Side) -> list[Problem]:
    """Where the names give it away, that is said already."""

    def has_leeway(side: Side) -> bool:
        return any(name in _KEY_ONLY or " (" in name for each in side.annotations() for name, _ in each.fields)

    if swap_warning(key, run) or has_leeway(key) or not has_leeway(run):
        return []
    message = f"{WRONG_WAY_ROUND}: the run has optional or alternative answers, and the key has none."
    return [Code.SWAPPED.problem(message, run.path)]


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
        chosen[0].problems.append(Code.LEFT_OUT.problem(message, chosen[0].source.label))
    return chosen


class _Reader:
    def __init__(self, request: Request) -> None:
        self.documents: dict[str, Document] = {}
        self._request = request
        self._texts = Collected(request.text, request.sources[0], request.encoding)
        # What a response's own copy of each text must equal.
        self._originals = dict(self._texts.texts) if request.text and not request.key else {}

    def read(self, bundle: Bundle, settings: Settings, is_key: bool) -> Side:
        opening = Opening(FORMAT, bundle.source, bundle.files, self._request.options, Counter(), is_key)
        reader = MucReader(opening, bundle, settings, Corpus(self.documents, ()).text)
        contents, ledger, units = read_contents(reader), reader.ledger, dict[str, Sequence[Annotation]]()
        for name, entry in contents.entries.items():
            text = entry.frame.text if entry.frame else ""
            original = self._originals.setdefault(name, text) if is_key else self._originals.get(name, text)
            if entry.frame and original != text:
                consequence = REALIGNED if settings.realigns else DRIFTS
                ledger.problems += text_difference(original, text, entry.file, name, consequence, entry.frame.line)
                (units if settings.realigns else reader.realigned)[name] = realigned(entry.annotations, text, original)
            shown = Document(name, original if settings.realigns else text, entry.file)
            self.documents.setdefault(name, shown if entry.frame else self._texts.document(name))
        ledger.problems.sort(key=lambda problem: (bool(problem.line), problem.file, problem.line or 0))
        if contents.entries and not any(entry.annotations for entry in contents.entries.values()):
            message = f"It has no tag for {settings.kind.noun}. Are these the bare texts?"
            ledger.report(Code.NO_ANNOTATIONS, message, bundle.label)
        if is_key and not contents.entries:
            first = next(problem for problem in ledger.problems if problem.severity is Severity.ERROR)
            raise OffkeyError(f"{first.message} The key has nothing to score.", first.file, first.line, code=first.code)
        return replace(contents.with_annotations(units).side(), name=bundle.name, path=bundle.label)
