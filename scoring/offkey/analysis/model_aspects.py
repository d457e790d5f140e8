"""What the builder of a model asks of its score: how it does on what it was trained on, and where it is sure."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import pairwise
from statistics import quantiles

from offkey.analysis.breakdowns import Aspect, parts_by
from offkey.campaigns.loading import load
from offkey.model import Annotation, Inputs, OffkeyError, ScoredRun, Severity
from offkey.model.annotation import selected_text
from offkey.model.wording import counted

SEEN, OTHER_LABEL, UNSEEN = "seen", "seen with another label", "unseen"
MISSED, NO_CONFIDENCE = "(missed)", "(no confidence)"
_PROBABILITIES = (0.5, 0.7, 0.9, 0.99)


def by_training(path: str, run: ScoredRun) -> Aspect:
    """The file is read with the key's options."""
    opening = run.key.reader.opening if run.key.reader else None
    given = opening.options if opening else {}
    options = {name: given.get(f"key_{name}") or given.get(name) for name in ("labels", "label_map")}
    encoding = opening.files[0].encoding if opening and opening.files else None
    training = load(Inputs(None, (path,), task="spans", encoding=encoding, options=options))
    if error := next((each for each in training.problems if each.severity is Severity.ERROR), None):
        raise OffkeyError(f"Part of the training file cannot be read. {error.message}", error.file, error.line)
    labels = defaultdict(set)
    for each in (each for each in training.runs[0].side.annotations() if each.spans or each.text):
        if not (words := _spelling(each, training.runs[0])):
            raise OffkeyError("The training file's spans have no words, and no text was found beside it.", path)
        labels[words].add(each.label)
    note = f"Seen means among the training file's {counted(len(labels), 'string')}, blank space aside."
    return Aspect("seen in training", parts_by(partial(_seen, labels)), [SEEN, OTHER_LABEL, UNSEEN], note)


def _spelling(annotation: Annotation, run: ScoredRun) -> str:
    return "".join((selected_text(annotation, run.text(annotation.document)) or "").split())


def _seen(labels: Mapping[str, set[str]], annotation: Annotation, run: ScoredRun) -> str | None:
    if not (annotation.spans or annotation.text):
        return None
    if not (words := _spelling(annotation, run)):
        return "(no text)"
    return UNSEEN if words not in labels else SEEN if annotation.label in labels[words] else OTHER_LABEL


def by_confidence(run: ScoredRun) -> Aspect:
    given = [each.confidence for each in run.side.annotations() if each.confidence is not None]
    if not given:
        raise OffkeyError("The run gives no confidences.", run.side.path)
    are_probabilities = 0 <= min(given) <= max(given) <= 1
    edges = (
        _PROBABILITIES if are_probabilities else sorted({float(f"{each:.3g}") for each in quantiles(given * 2, n=5)})
    )
    names = [
        f"under {edges[0]:g}",
        *(f"{low:g} to {high:g}" for low, high in pairwise(edges)),
        f"{edges[-1]:g} or more",
    ]
    note = "A miss has no confidence, so read each band by its precision."
    parts = parts_by(partial(_band, edges, names), unanswered=MISSED)
    return Aspect("confidence", parts, [*names[::-1], NO_CONFIDENCE, MISSED], note)


def _band(edges: Sequence[float], names: Sequence[str], annotation: Annotation, run: ScoredRun) -> str:
    return NO_CONFIDENCE if annotation.confidence is None else names[bisect_right(edges, annotation.confidence)]
