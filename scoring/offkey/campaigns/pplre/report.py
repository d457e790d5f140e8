"""The project's report, and the stand-ins for the two scripts that print it."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from offkey.campaigns.loading import assemble, prepare
from offkey.campaigns.pplre.sides import read_sides
from offkey.formats.pplre.predictions import halves_of, relation_named
from offkey.measures.relations import METHODS
from offkey.model import Annotation, Inputs, Judgment, OffkeyError, Outcome, ScoredRun, Severity
from offkey.model.schemes.pplre import ARGUMENTS, SENTENCE, cell


def binary_eva(arguments: Sequence[str]) -> int:
    return _stand_in("binary_eva <test_output>", arguments, [None])


def ternary_eva(arguments: Sequence[str]) -> int:
    if [relation_named(Path(each).name) for each in arguments[:2]] == ["PO", "PL"]:
        raise OffkeyError("By their names the two files are the wrong way round. The PL file comes first.")
    return _stand_in("ternary_eva <PL_output> <PO_output>", arguments, ["PL", "PO"])


def _stand_in(usage: str, arguments: Sequence[str], relations: Sequence[str | None]) -> int:
    """The arguments are a file for each relation (None if its name must say), then key, threshold and method."""
    if len(arguments) != len(relations) + 3:
        raise OffkeyError(f"Usage: offkey as {usage} <gold_answer> <threshold> <eva_method#>")
    *paths, key, threshold, method = arguments
    inputs = Inputs(key, tuple(paths), task="pplre", options={"threshold": threshold, "method": method})
    task, request = prepare(inputs)
    files = [source.only_file() for source in request.runs]
    halves = {
        name: file
        for each, half in zip(relations, files, strict=True)
        for name, file in halves_of([half], each).items()
    }
    reading = read_sides(request._replace(runs=request.runs[:1]), [halves])
    (run,) = assemble(task, inputs, request, reading).runs
    for row in report_rows(run, "OPL" if len(halves) > 1 else next(iter(halves)), int(request.options["method"])):
        print("\t".join(row))
    problems = [problem for problem in run.problems if problem.severity is not Severity.NOTE]
    for problem in problems:
        print(f"{problem.severity}: {repr(str(problem))[1:-1]}", file=sys.stderr)
    counts, scores = run.headline.counts, run.headline.scores
    print(
        f"TP {counts.tp}  FP {counts.fp}  FN {counts.fn}  TN {counts.extra.get('TN', 0)}  P {scores['precision']:.3f}  "
        f"R {scores['recall']:.3f}  F {scores['f1']:.3f}  (our reading of the PPLRE rules)",
        file=sys.stderr,
    )
    return int(run.incomplete)


def report_rows(run: ScoredRun, relation: str, method: int) -> Iterator[list[str]]:
    """The header; then TPs by falling confidence, FNs in the key's order, and FPs by falling confidence."""
    names = ARGUMENTS[relation]
    predicted, actual = ([f"{side}.{name.upper()}" for name in names] for side in "PA")
    yield [*predicted, "P.CONFIDENCE", "A.TUPLE_ID", "A.PSID", "A.SENTENCE_ID", *actual, "OUTCOME", "OUTCOME.Partial"]
    lenient = run.but(measure=f"method{METHODS.index(METHODS[method].partial)}")
    partial: dict[Annotation, str] = {
        annotation: "TP" if judgment.code == "DUP" else judgment.outcome
        for judgment in lenient.judgments()
        for annotation in (*judgment.key, *judgment.run)
    }
    written: dict[Annotation, str] = run.side.reader.confidences
    rank = {annotation: index for index, annotation in enumerate(written)}

    def order(judgment: Judgment) -> tuple[float, int]:
        confidence = judgment.run[0].confidence if judgment.run else 0
        return -(confidence or 0), (judgment.key[0].line or 0) if judgment.key else rank[judgment.run[0]]

    for outcome in (Outcome.TP, Outcome.FN, Outcome.FP):
        for judgment in sorted((each for each in run.judgments() if each.outcome is outcome), key=order):
            first, blank = judgment.first, [""] * len(names)
            ours = [[*(cell(each, name) for name in names), written[each]] for each in judgment.run]
            if judgment.key:
                theirs = [first.id, first.document, cell(first, SENTENCE), *(cell(first, name) for name in names)]
            else:
                theirs = ["", first.document, cell(first, SENTENCE).split(",")[0], *blank]
            yield [*(ours[0] if ours else [*blank, ""]), *theirs, outcome, partial[first]]
