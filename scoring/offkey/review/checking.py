"""A correction is checked before it is saved."""

from collections.abc import Iterable, Iterator

from offkey.model import Annotation, Code, OffkeyError
from offkey.model.annotation import parts_of
from offkey.model.schemes.structures import is_whole, subject_of
from offkey.model.vocabulary import Vocabulary


class DoubtfulCorrection(OffkeyError):
    """It departs from the schema or from the key's own use, which a reviewer may mean."""

    def __init__(self, message: str) -> None:
        super().__init__(message, code=Code.DOUBTFUL_CORRECTION)


def refuse_impossible(new: Annotation, old: Annotation | None, vocabulary: Vocabulary) -> None:
    """What no file could hold."""
    rule = vocabulary.rule(new.label, old)
    if old and any(old in parts_of(target) for _, target in new.links):
        raise OffkeyError(f"The {new.label} would link to itself, directly or through others.")
    if not new.spans and subject_of(old or new) is not (old or new) and not is_whole(new):
        raise OffkeyError(f"A {new.label} needs its {(old or new).fields[0][0]}.")
    if rule and rule.relation:
        if lacking := [name for name in rule.relation if name and not new.values(name)]:
            raise OffkeyError(f"A {new.label} joins two annotations, and needs its {' and '.join(lacking)}.")
        if new.get(rule.relation.source) is new.get(rule.relation.target):
            raise OffkeyError(f"Both ends of the {new.label} are the same annotation.")
    elif not new.spans and (rule.needs_span if rule else old is None) and not (old and old.label == new.label):
        raise OffkeyError(f"A {new.label} needs a span.")


def refuse_doubtful(
    new: Iterable[Annotation], old: Iterable[Annotation], vocabulary: Vocabulary, known: set[str]
) -> None:
    """Only for faults that the correction brings. `known` are labels that the review has accepted before."""
    before = {(each.label, fault) for each in old for fault in vocabulary.faults(each)}

    def faults(annotation: Annotation) -> Iterator[str]:
        if annotation.label in vocabulary.labels or annotation.label not in known:
            own = (fault for fault in vocabulary.faults(annotation) if (annotation.label, fault) not in before)
            yield from (f"The {annotation.label} {fault}{_suggestion(annotation, vocabulary)}" for fault in own)

    if sentences := [sentence for each in new for sentence in faults(each)]:
        raise DoubtfulCorrection(" ".join(sentences))


def _suggestion(annotation: Annotation, vocabulary: Vocabulary) -> str:
    from difflib import get_close_matches

    if annotation.label in vocabulary.labels:
        return "."
    spellings = {label.casefold(): label for label in vocabulary.labels}
    alike = get_close_matches(annotation.label.casefold(), spellings, 1)
    return f". Did you mean {spellings[alike[0]]}?" if alike else "."
