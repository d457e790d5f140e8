"""The table of formats, and telling which one an input is in."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from offkey.files.plugins import Registry
from offkey.files.source import Source, SourceFile
from offkey.formats.brat import ENDINGS as BRAT_ENDINGS
from offkey.formats.format import Format
from offkey.formats.records import is_json
from offkey.model import Code, OffkeyError
from offkey.model.wording import listed

FORMATS: Registry[Format] = Registry(
    "format",
    {
        "timeml": "offkey.formats.timeml:FORMAT",
        "anafora": "offkey.formats.anafora:FORMAT",
        "kbp": "offkey.formats.kbp:FORMAT",
        "lre": "offkey.formats.lre:FORMAT",
        "muc": "offkey.formats.muc:FORMAT",
        "pplre": "offkey.formats.pplre:FORMAT",
        "brat": "offkey.formats.brat:FORMAT",
        "conll-2012": "offkey.formats.coreference:CONLL_2012",
        "corefud": "offkey.formats.coreference:COREFUD",
        "dygie": "offkey.formats.dygie:FORMAT",
        "drugprot": "offkey.formats.drugprot:FORMAT",
        "relation-table": "offkey.formats.relation_table:FORMAT",
        "pubtator": "offkey.formats.pubtator:FORMAT",
        "inception": "offkey.formats.tools:INCEPTION",
        "bioc": "offkey.formats.tools:BIOC",
        "mae": "offkey.formats.tools:MAE",
        "knowtator": "offkey.formats.tools:KNOWTATOR",
        "gate": "offkey.formats.tools:GATE",
        "medcat": "offkey.formats.tools:MEDCAT",
        "docbin": "offkey.formats.docbin:FORMAT",
        "hipe": "offkey.formats.conll:HIPE",
        "conll-u": "offkey.formats.conll:CONLL_U",
        "tags": "offkey.formats.tag_lines:FORMAT",
        "records": "offkey.formats.records:FORMAT",
        "table": "offkey.formats.table:FORMAT",
        "conll": "offkey.formats.conll:FORMAT",
        "replies": "offkey.formats.replies:FORMAT",
    },
)

LIKELY, SURE = 0.5, 0.75
_FILES_OF_A_KIND, _KINDS = 3, 12
_TABLE_ENDINGS = (".tsv", ".csv", ".tab", ".xlsx")


def rating(source: Source, kind: Format) -> float:
    """The best among a few of its files, those of every ending among them."""
    if source.path is None:
        return LIKELY if kind.name == "records" and source.data is not None else 0
    if len(source.files) > (kind.most_files or len(source.files)):
        return 0
    tried = (file for files in list(source.by_ending.values())[:_KINDS] for file in files[:_FILES_OF_A_KIND])
    best = max(map(kind.rate, tried), default=0)
    # A folder is not worth a guess: some file in it may well look a little like spans.
    return best if source.is_file or best >= LIKELY or kind.campaign != "spans" else 0


def with_formats(sources: Sequence[Source], usual: Sequence[str] = ()) -> list[Source]:
    """Each with its format settled, unless it was named. `usual` are those of a campaign that was named.

    An input that shows no format, such as an empty one, is taken to be like the others.
    """
    ratings: list[dict[str, float]] = [{} for _ in sources]
    for kind in FORMATS.ours():
        ratings = [own | _ratings(source, [kind]) for source, own in zip(sources, ratings, strict=True)]
        if all(own.get(kind.name) == 1 for own in ratings) and (kind.name in usual or not usual):
            return [replace(source, format=kind.name) for source in sources]
    if not all(source.format or max(own.values()) >= SURE for source, own in zip(sources, ratings, strict=True)):
        ratings = [own | _ratings(source, FORMATS.installed()) for source, own in zip(sources, ratings, strict=True)]
    candidates = usual or list(dict.fromkeys(name for own in ratings for name in own))
    shares = {name: [own.get(name, 0) for own in ratings] for name in candidates}
    lead = max(shares, key=lambda name: (all(shares[name]), sum(shares[name])))
    if not (usual or any(shares[lead])):
        raise OffkeyError(_why_unknown(sources[0]), sources[0].label, code=Code.UNKNOWN_FORMAT)
    pairs = zip(sources, ratings, strict=True)
    return [replace(source, format=_chosen(source, own, FORMATS[lead], usual)) for source, own in pairs]


def files_of(source: Source) -> Sequence[SourceFile]:
    """A folder's files of spans must be of one format, unless one is named. Its other .txt files are the texts."""
    kind = FORMATS[source.format]
    if source.is_file or source.path is None or kind.campaign != "spans" or kind.picks_files:
        return source.files
    if kind.name == "brat":
        return [file for file in source.files if file.suffix in BRAT_ENDINGS]
    rivals = [each for each in FORMATS.ours() if each.campaign == "spans" and not each.picks_files]
    found: dict[Format, list[SourceFile]] = {}
    for file in source.files:
        certainty, best = max(((each.rate(file), each) for each in (kind, *rivals)), key=lambda pair: pair[0])
        if certainty >= LIKELY or file.suffix in _TABLE_ENDINGS:
            found.setdefault(best if certainty >= LIKELY else FORMATS["table"], []).append(file)
    if kind not in found:
        raise OffkeyError(f"It holds no files of spans that are {kind.title}.", source.label, code=Code.UNKNOWN_FORMAT)
    if len(found) > 1 and not source.is_format_named:
        mixed = listed([f"{files[0].name} is {each.title}" for each, files in found.items()])
        advice = "Choose one file, or name the format with --key-format or --run-format."
        raise OffkeyError(f"It holds several formats: {mixed}. {advice}", source.label, code=Code.UNKNOWN_FORMAT)
    return found[kind]


def _ratings(source: Source, kinds: Iterable[Format]) -> dict[str, float]:
    if source.format:
        return {FORMATS[source.format].name: 1}
    return {kind.name: rating(source, kind) for kind in kinds}


def _chosen(source: Source, ratings: dict[str, float], lead: Format, usual: Sequence[str]) -> str:
    if source.format:
        return FORMATS[source.format].name
    if not lead.holds_spans:
        # Its files are tables too, and one with few lines may look more like a table of spans.
        best = max(ratings, key=ratings.__getitem__)
        return best if not (usual or ratings[lead.name]) and ratings[best] > LIKELY else lead.name
    allowed = [name for name in ratings if name in usual or ratings[name] >= SURE or not usual]
    if lead.campaign == "spans" and usual:
        allowed = [name for name in allowed if FORMATS[name].holds_spans]
    best = max(allowed, key=lambda name: (ratings[name], name == lead.name))
    if ratings[best] and (FORMATS[best].holds_spans or ratings[best] > LIKELY):
        return best
    return _last_resort(source) if lead.campaign == "spans" else lead.name


def _last_resort(source: Source) -> str:
    """What looks like no spans is still tried, so that a reader can say what it lacks."""
    return "records" if source.is_file and is_json(source.only_file()) else "table"


def _why_unknown(source: Source) -> str:
    if source.path and not source.files:
        return "There are no files in it."
    if source.is_file and not source.only_file().read().strip():
        return "The file is empty."
    names = ", ".join(FORMATS.names())
    return f"Its format is not known. If it is one of {names}, say so with --key-format or --run-format."
