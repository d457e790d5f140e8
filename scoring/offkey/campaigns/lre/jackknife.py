"""A back end for each of the ten jacks: fitted on its back files, tested on its test file, applied to the rest."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from offkey.formats.lre.bundle import JACKS, Bundle
from offkey.measures.detection import backend, cost
from offkey.measures.detection.backend import Classes, Gaussian, Matrix, Mixture
from offkey.model import Counts, OffkeyError, Progress
from offkey.model.fusion import Candidate
from offkey.model.schemes.lre import GENERAL, OUT_OF_SET, TARGETS
from offkey.model.wording import counted, listed

LANGUAGES = TARGETS[GENERAL]
CLASSES = (*LANGUAGES, OUT_OF_SET)
SUBMITTED = ("sanity", "eval")


class Fitted(NamedTuple):
    """One jack's back end for all the subsystems together."""

    gaussians: Sequence[Gaussian]
    mixture: Mixture


class Condition(NamedTuple):
    candidates: Mapping[tuple[int, ...], Candidate]
    fitted: list[Fitted]
    likelihoods: dict[str, Matrix]
    """For `sanity` and `eval`: the mean over the jacks."""
    separable: list[int]
    """The jacks whose training data is fitted with no error, so that nothing bounds the weights."""


class Jackknife(NamedTuple):
    segments: Mapping[str, Sequence[str]]
    """For `sanity` and `eval`, in the order of the columns of the likelihoods."""
    conditions: Mapping[str, Condition]


def choices(names: Sequence[str]) -> dict[tuple[int, ...], str]:
    """All together, each alone and all but one. With two subsystems, the last two kinds are the same."""
    everyone = tuple(range(len(names)))
    found = {everyone: "+".join(names)}
    for each in everyone:
        found[each,] = names[each]
    for each in everyone if len(names) > 2 else ():
        found[everyone[:each] + everyone[each + 1 :]] = f"all but {names[each]}"
    return found


def run_jackknife(
    bundles: Sequence[Bundle], truths: Mapping[str, int], conditions: Sequence[str], progress: Progress
) -> Jackknife:
    """The bundles must have passed their checks. `truths` gives each development segment's index in CLASSES."""
    names = [bundle.source.name for bundle in bundles]
    segments = {kind: sorted(bundles[0].part(kind, 0)[0].segments) for kind in SUBMITTED}
    results = {}
    for condition in conditions:
        candidates = {
            chosen: Candidate(name, tuple(names[each] for each in chosen), condition, [])
            for chosen, name in choices(names).items()
        }
        results[condition] = Condition(candidates, [], {}, [])
    latest: dict[tuple[str, tuple[int, ...]], Mixture] = {}
    for jack in JACKS:
        back, test = (_labelled(bundles, kind, jack, truths) for kind in ("back", "test"))
        submitted = {kind: _aligned(bundles, kind, jack, segments[kind]) for kind in SUBMITTED}
        for condition, result in results.items():
            count = len(CLASSES) if condition == "open" else len(LANGUAGES)
            training, testing = back.within(count), test.within(count)
            gaussians = _fit_gaussians(bundles, jack, training, count)
            inputs, held_out = _through(gaussians, training.scores), _through(gaussians, testing.scores)
            for chosen, candidate in result.candidates.items():
                progress("Fitting the back ends", jack, len(JACKS))
                start = latest.get((condition, chosen))
                mixture = latest[condition, chosen] = backend.fit_mixture(inputs[[*chosen]], training.classes, start)
                candidate.jacks.append(_held_out_costs(mixture.apply(held_out[[*chosen]]), testing.classes))
                if backend.multiclass_cllr(mixture.apply(inputs[[*chosen]]), training.classes) < 1e-4:
                    # Such weights are a bad start for the next jack.
                    del latest[condition, chosen]
                    result.separable.append(jack + 1)
                if len(chosen) == len(bundles):
                    result.fitted.append(Fitted(gaussians, mixture))
            for kind, scores in submitted.items():
                share = result.fitted[-1].mixture.apply(_through(gaussians, scores)) / len(JACKS)
                result.likelihoods[kind] = result.likelihoods.get(kind, 0) + share
    return Jackknife(segments, results)


def detection_costs(llrs: Matrix, accepted: np.ndarray, classes: Classes) -> dict[str, float]:
    """Cllr-avg and Cavg, with a row of scores and of decisions for each target."""
    is_target = np.arange(len(LANGUAGES))[:, None] == classes
    is_scored = is_target.any(axis=1, keepdims=True)
    against = np.where(is_target, -llrs, llrs)
    bits = (np.maximum(against, 0) + np.log1p(np.exp(-np.minimum(np.abs(against), 200)))) / np.log(2)
    extra: dict[str, float] = {}
    for kind, cells in ((True, is_target), (False, ~is_target & is_scored)):
        amounts = (cells, cells & (accepted != is_target), cells * bits)
        sums = np.array([np.bincount(classes, each.sum(axis=0)) for each in amounts])
        for truth, column in zip(CLASSES, sums.T.tolist(), strict=False):
            extra.update(zip(cost.names(truth, kind), column, strict=True))
    scores = cost.score(LANGUAGES, Counts(extra=extra))
    return {name: scores[name] for name in ("cllr_avg", "cavg")}


def _held_out_costs(likelihoods: Matrix, classes: Classes) -> dict[str, float]:
    llrs = backend.detection_llrs(likelihoods, len(LANGUAGES))
    return {"cllr": backend.multiclass_cllr(likelihoods, classes), **detection_costs(llrs, llrs > 0, classes)}


class _Labelled(NamedTuple):
    scores: Sequence[Matrix]
    """For each subsystem."""
    classes: Classes

    def within(self, count: int) -> "_Labelled":
        kept = self.classes < count
        return _Labelled([scores[kept] for scores in self.scores], self.classes[kept])


def _labelled(bundles: Sequence[Bundle], kind: str, jack: int, truths: Mapping[str, int]) -> _Labelled:
    files = bundles[0].part(kind, jack)
    segments = sorted(chain.from_iterable(wide.segments for wide in files))
    classes = np.array([truths[segment] for segment in segments], np.intp)
    if (classes >= len(LANGUAGES)).all():
        raise OffkeyError("By the key, none of its segments is in a target language.", files[0].file.label)
    return _Labelled(_aligned(bundles, kind, jack, segments), classes)


def _aligned(bundles: Sequence[Bundle], kind: str, jack: int, segments: Sequence[str]) -> list[Matrix]:
    """Each subsystem's scores, joined on the segment and never on the order of lines."""
    row_of = {segment: row for row, segment in enumerate(segments)}
    aligned = []
    for bundle in bundles:
        files = bundle.part(kind, jack)
        scores = np.empty((len(segments), files[0].scores.shape[1]))
        for wide in files:
            scores[np.fromiter(map(row_of.__getitem__, wide.segments), np.intp)] = wide.scores
        aligned.append(scores)
    return aligned


def _through(gaussians: Sequence[Gaussian], scores: Sequence[Matrix]) -> Matrix:
    return np.stack([gaussian.apply(each) for gaussian, each in zip(gaussians, scores, strict=True)])


def _fit_gaussians(bundles: Sequence[Bundle], jack: int, training: _Labelled, count: int) -> list[Gaussian]:
    gaussians = []
    sizes = np.bincount(training.classes, minlength=count)
    for bundle, scores in zip(bundles, training.scores, strict=True):
        files = f"back.{jack + bundle.first}.*.wide"
        if absent := [name for name, size in zip(CLASSES, sizes, strict=False) if not size]:
            message = f"By the key, {files} have no {listed(absent)} segment, and a back end needs every class."
            raise OffkeyError(message, bundle.source.label)
        try:
            gaussians.append(backend.fit_gaussian(scores, training.classes, count))
        except backend.Singular as error:
            cause = _why_singular([str(column + 1) for column in error.columns], len(scores), scores.shape[1], count)
            raise OffkeyError(f"The covariance of {files} is singular: {cause}", bundle.source.label) from None
    return gaussians


def _why_singular(columns: Sequence[str], rows: int, width: int, count: int) -> str:
    if not columns:
        return f"{counted(rows, 'segment')} are too few for {width:,} scores and {count} classes."
    if len(columns) == 1:
        return f"score {columns[0]} never varies within a language. Leave it out or mend it."
    return (
        f"of scores {listed(columns, 30)}, one follows from the others, "
        "as when a column is repeated or the scores are made to add up to a constant."
    )
