"""From bundles and a development key to submit files."""

import json
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from offkey.campaigns.lre.jackknife import CLASSES, LANGUAGES, SUBMITTED, Jackknife, detection_costs, run_jackknife
from offkey.corpus.request import Request
from offkey.files.output import records_as_tsv, refuse_overwriting
from offkey.files.source import SourceFile
from offkey.files.staging import staged
from offkey.formats.lre.bundle import JACKS, Bundle, read_bundles
from offkey.formats.lre.read import read_key, read_submit
from offkey.measures.detection.backend import detection_llrs
from offkey.model import Code, Inputs, OffkeyError, Problem, Severity
from offkey.model.fusion import FaultyBundles, Fusion, fusion_records
from offkey.model.schemes.lre import CONDITIONS, GENERAL, class_of
from offkey.model.version import __version__
from offkey.model.wording import counted, listed

SANITY, EVAL, WEIGHTS, COSTS = FILES = ("sanity.submit", "eval.submit", "weights.json", "costs.tsv")


def fuse(request: Request, folder: Path) -> Fusion:
    if request.key is None:
        raise OffkeyError("Bundles hold no labels, so give the development key.")
    for name in FILES:
        refuse_overwriting(folder / name, [source.path for source in request.sources])
        if (folder / name).is_dir():
            raise OffkeyError("A folder has this result's name. Move it, or choose another place.", str(folder / name))
    segments, problems = read_key(request.key.only_file())
    bundles = read_bundles(request.runs, segments, request.progress)
    problems += [problem for bundle in bundles for problem in bundle.problems]
    if errors := [problem for problem in problems if problem.severity is Severity.ERROR]:
        raise FaultyBundles(errors)
    truths = {name: CLASSES.index(class_of(segment.language, GENERAL)) for name, segment in segments.items()}
    conditions, warnings = _conditions(bundles[0], truths)
    try:
        # The matrices are small, so BLAS's threads only wait for each other: on a busy machine, for most of the time.
        with threadpool_limits(1), np.errstate(over="raise", invalid="raise"):
            result = run_jackknife(bundles, truths, conditions, request.progress)
            contents = {f"{kind}.submit": _submit_text(result, kind, bundles[0]) for kind in SUBMITTED}
    except FloatingPointError:
        raise OffkeyError("Some scores are too large to calculate with. Nothing was written.") from None
    request.progress("Scoring the sanity submission", 0, 0)
    names = tuple(source.name for source in request.runs)
    fusion = Fusion(
        "lre",
        f"task:lre|subsystems:{','.join(names)}|backend:gaussian+logistic|jacks:{len(JACKS)}|version:{__version__}",
        names,
        [candidate for each in result.conditions.values() for candidate in each.candidates.values()],
        sanity=_sanity_costs(contents[SANITY], truths),
        sanity_inputs=Inputs(request.key.label, (str(folder / SANITY),), task="lre"),
        files=[folder / name for name in FILES],
        problems=[*problems, *warnings, *_separable_warnings(result)],
    )
    contents |= {WEIGHTS: _weights_text(result, fusion), COSTS: records_as_tsv(fusion_records(fusion))}
    request.progress("Writing", 0, 0)
    with ExitStack() as drafts:
        for name, content in contents.items():
            drafts.enter_context(staged(folder / name)).write_bytes(content.encode(errors="backslashreplace"))
    return fusion


def _conditions(bundle: Bundle, truths: Mapping[str, int]) -> tuple[Sequence[str], list[Problem]]:
    """The conditions that the development data allows, and what its user should know about it."""
    backs = (wide for jack in JACKS for wide in bundle.part("back", jack))
    is_open = any(truths[segment] == len(LANGUAGES) for wide in backs for segment in wide.segments)
    message = "No development segment is out of set, so only the closed-set condition was fitted and written."
    warnings = [] if is_open else [Code.FUSION.problem(message, bundle.source.label)]
    for jack in JACKS:
        (test,) = bundle.part("test", jack)
        present = {CLASSES[truths[segment]] for segment in test.segments}
        if absent := [name for name in (CLASSES if is_open else LANGUAGES) if name not in present]:
            message = f"It has no {listed(absent)} segment, so this jack's costs are means over the other classes."
            warnings.append(Code.FUSION.problem(message, test.file.label))
    return CONDITIONS[: 1 + is_open], warnings


def _separable_warnings(result: Jackknife) -> list[Problem]:
    jacks = {jack for condition in result.conditions.values() for jack in condition.separable}
    message = (
        f"In {counted(len(jacks), 'jack')} a fusion makes no error on its training data, so nothing bounds its weights "
        "and its scores are overconfident. It needs more development segments, or harder ones."
    )
    return [Code.FUSION.problem(message)] if jacks else []


def _submit_text(result: Jackknife, kind: str, bundle: Bundle) -> str:
    spellings = bundle.part(kind, 0)[0].spellings()
    segments = [spellings.get(segment, segment) for segment in result.segments[kind]]
    lines = []
    for condition, each in result.conditions.items():
        llrs = detection_llrs(each.likelihoods[kind], len(LANGUAGES))
        for language, scores in zip(LANGUAGES, llrs.tolist(), strict=True):
            start = f"General_LR {language.title()} {condition}-set"
            trials = zip(segments, scores, strict=True)
            lines += [f"{start} {segment} {'T' if score > 0 else 'F'} {score:.4f}\n" for segment, score in trials]
    return "".join(lines)


def _sanity_costs(text: str, truths: Mapping[str, int]) -> dict[str, dict[str, float]]:
    """From the text as written, since its purpose is to test every step up to the submit file."""
    costs = {}
    for (_, condition), answers in read_submit(SourceFile((SANITY,), SANITY, "utf-8", text.encode()))[0].items():
        scored = [segment for segment in answers if condition == "open" or truths[segment] < len(LANGUAGES)]
        rows = [[answers[segment][language] for segment in scored] for language in LANGUAGES]
        costs[condition] = detection_costs(
            np.array([[answer.score for answer in row] for row in rows]),
            np.array([[answer.accepted for answer in row] for row in rows]),
            np.array([truths[segment] for segment in scored]),
        )
    return costs


def _weights_text(result: Jackknife, fusion: Fusion) -> str:
    conditions = {
        condition: {
            "classes": CLASSES[: len(each.fitted[0].mixture.beta)],
            "jacks": [
                {
                    "alpha": mixture.alpha.tolist(),
                    "beta": mixture.beta.tolist(),
                    "gaussians": [{"W": one.weights.tolist(), "b": one.offsets.tolist()} for one in gaussians],
                }
                for gaussians, mixture in each.fitted
            ],
        }
        for condition, each in result.conditions.items()
    }
    return json.dumps({"signature": fusion.signature, "subsystems": fusion.subsystems, "conditions": conditions}) + "\n"
