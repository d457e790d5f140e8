"""`offkey as TE3-evaluation`: that tool's arguments, its refusals and its report."""

import argparse
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import ROUND_HALF_UP, Decimal
from itertools import zip_longest
from operator import attrgetter

from offkey.campaigns.timeml.corpus import read_corpus
from offkey.campaigns.timeml.rules import TESTS, VARIANTS, Pairing
from offkey.corpus.request import Request
from offkey.files.source import open_source
from offkey.formats.timeml.faults import further_faults
from offkey.measures.tempeval.entities import ATTRIBUTES, RELAXED, STRICT, Test, entity_scores
from offkey.model import Annotation, Code, Counts, OffkeyError, Severity, Side, precision_recall, ratio, total
from offkey.model.schemes.timeml import EVENT, LINK, TIMEX
from offkey.model.wording import listed
from offkey.offsets.snippets import quoted

_BANNERS = {
    "": "",
    "acl11": "Evaluated with ACL'11 score, not taking the reduced graph for relations.",
    "implicit_in_recall": "Evaluated considering implicit relations in recall as well",
}
_DETAILED = {EVENT: ("class", "tense", "aspect", "pos", "polarity"), TIMEX: ("type", "value")}
_NAMES = {EVENT: "event", TIMEX: "timex"}


def main(arguments: Sequence[str]) -> int:
    options = _parser().parse_args(arguments)
    sources = [replace(open_source(path), format="timeml") for path in (options.gold, options.system)]
    reading = read_corpus(Request(sources[0], sources[1:], None, {"sound_closure": False}))
    key, run = reading.key or Side("", {}), reading.runs[0]
    _refuse_faulty(key, run)
    pairings = [Pairing(name, key.reader.frames[name], key.units[name], run.units[name]) for name in key.units]
    lines = list(_text_difference(key, run)) or list(_entity_report(pairings, options.debug >= 0.5))
    measure = next(name for name, (variant, _) in VARIANTS.items() if variant == options.variant)
    scores = precision_recall(total(pairing.counts(measure) for pairing in pairings))
    f1, precision, recall = (_number(100 * _rounded(scores[name], 6)) for name in ("f1", "precision", "recall"))
    lines += ["=== Temporal Awareness Score ===", _BANNERS[options.variant], "Temporal Score\tF1\tP\tR"]
    lines += [f"\t\t{f1}\t{precision}\t{recall}\t", f"Overall Temporal Awareness Score (F1 score): {f1}", ""]
    sys.stdout.write("".join(f"{line}\n" for line in lines))
    if options.debug >= 1.5:
        for name, pairing in zip(key.units, pairings, strict=True):
            sys.stderr.writelines(f"{line}\n" for line in _errors(name, pairing, measure, reading.documents[name].text))
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="offkey as TE3-evaluation", description="Print the report that the TempEval-3 toolkit prints."
    )
    parser.add_argument("gold", help="the key's folder or file")
    parser.add_argument("system", help="the run's")
    parser.add_argument("debug", nargs="?", type=float, default=0, help="0.5 adds counts, and 1.5 lists the errors")
    parser.add_argument("tmp", nargs="?", help="accepted and not used")
    parser.add_argument("variant", nargs="?", choices=list(_BANNERS), default="", metavar="acl11|implicit_in_recall")
    return parser


def _refuse_faulty(key: Side, run: Side) -> None:
    if unmatched := sorted(key.reader.own_files.keys() ^ run.reader.own_files.keys()):
        raise OffkeyError(f"Both folders must hold the same files, but only one has {listed(unmatched)}.", run.path)
    for side in (key, run):
        for problem in (*side.problems, *further_faults(side)):
            if problem.severity is Severity.ERROR and problem.code is not Code.TEXTS_DIFFER:
                message = f"{problem.message} The toolkit scores nothing then; `offkey score` scores the rest."
                raise OffkeyError(message, problem.file, problem.line)


def _text_difference(key: Side, run: Side) -> Iterator[str]:
    for name in key.units:
        frames = key.reader.frames[name], run.reader.frames[name]
        texts = (frame.text[frame.body.start : frame.body.end].split("\n") for frame in frames)
        for ours, theirs in zip_longest(*texts):
            if ours != theirs:
                gold, system = (f"{side.reader.source.name}/{side.reader.own_files[name].name}" for side in (key, run))
                yield from [f"TEXTS NOT SAME for {system} against {gold}", "EXITING THE EVALUATION SCRIPT"]
                yield from [f'gold: "{ours or ""}"', f'syst: "{theirs or ""}"', ""]
                return


def _errors(document: str, pairing: Pairing, awareness: str, text: str | None) -> Iterator[str]:
    """In words of our own, and so kept apart from the toolkit's report."""

    def words(annotation: Annotation) -> str:
        said = (value if isinstance(value, str) else quoted(value, text) for _, value in annotation.fields if value)
        return " ".join(said) if annotation.label == LINK else quoted(annotation, text)

    for measure in (*(name for name, test in TESTS.items() if test.demand != RELAXED), awareness):
        # What one side lacks is listed once, and not again for each attribute.
        is_about_attribute = measure in TESTS and TESTS[measure].demand != STRICT
        for judgment in sorted(pairing.judgments(measure, is_sound=False), key=attrgetter("position")):
            if judgment.differs and (judgment.parts or not is_about_attribute):
                sides = (("gold", judgment.key), ("system", judgment.run))
                found = "; ".join(f"{side} {words(own[0])}, line {own[0].line}" for side, own in sides if own)
                yield "".join(filter(str.isprintable, f"{document}: {measure}: {judgment.reason}: {found}"))


def _entity_report(pairings: Sequence[Pairing], in_detail: bool) -> Iterator[str]:
    counts = {
        label: {
            demand: total(judgment.counts for pairing in pairings for judgment in pairing.entities(Test(label, demand)))
            for demand in (STRICT, RELAXED, *attributes)
        }
        for label, attributes in (_DETAILED if in_detail else ATTRIBUTES).items()
    }
    if in_detail:
        yield from ["", "DETAIL PERFORMANCES", "", *_details(EVENT, counts[EVENT]), *_details(TIMEX, counts[TIMEX])]
    for label, attributes in ATTRIBUTES.items():
        scores = {demand: entity_scores(each) for demand, each in counts[label].items()}
        yield f"=== {_NAMES[label].title()} Performance ==="
        for demand in (STRICT, RELAXED):
            yield f"{demand.title()} Match\tF1\tP\tR"
            yield _percentages([scores[demand][name] for name in ("f1", "precision", "recall")])
        yield "\t".join(["Attribute F1", *map(str.title, attributes)])
        yield from [_percentages([scores[name]["f1"] for name in attributes]), ""]


def _details(label: str, counts: Mapping[str, Counts]) -> Iterator[str]:
    heading, noun, relaxed = _NAMES[label].upper(), "events" if label == EVENT else "timex", counts[RELAXED]
    for score in ("recall", "precision"):
        yield f"{heading} EXTRACTION {score.upper()} PERFORMANCE"
        for demand in (STRICT, RELAXED):
            yield f"{demand.title()} {score.title()}: {_number(precision_recall(counts[demand])[score])}"
        yield ""
    yield f"{heading} FEATURE EXTRACTION PERFORMANCE"
    yield f"total gold {noun} or total features in gold data: {relaxed.key}"
    yield f"total gold {noun} or total features in system data: {relaxed.run}"
    matching = "total matching" if label == EVENT else "matching"
    yield f"{matching} {noun}: {relaxed.tp}"
    for name in _DETAILED[label]:
        hits = counts[name].tp
        accuracy, precision, recall = (_number(ratio(hits, whole)) for whole in (relaxed.tp, relaxed.run, relaxed.key))
        yield f"matching {name}: {hits} , accuracy: {accuracy} , precision: {precision} , recall: {recall}"
    yield from ["", ""]


def _percentages(scores: Sequence[float]) -> str:
    return "\t\t" + "\t".join(_number(_rounded(100 * score, 2)) for score in scores)


def _rounded(number: float, places: int) -> float:
    """Python 2 rounds an exact tie away from zero."""
    return float(Decimal(number).quantize(Decimal(10) ** -places, ROUND_HALF_UP))


def _number(number: float) -> str:
    """As Python 2 prints it."""
    return repr(float(f"{number:.12g}"))
