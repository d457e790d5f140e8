"""Which of the key's sentences each of a run's is."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TypeAlias

from offkey.formats.format import Ledger, Sentence
from offkey.model import Code, OffkeyError
from offkey.model.wording import counted

Stretch: TypeAlias = tuple[range, Sequence[Sentence]]
"""Some of the key's sentences by number, and those of the run that are the same tokens or characters."""


def spelled(words: str) -> str:
    return "".join(words.split())


def has_words(sentence: Sentence) -> bool:
    return bool(sentence.words.strip("_ "))


def paired(ours: Sequence[Sentence], theirs: Sequence[Sentence], ledger: Ledger) -> list[Stretch]:
    """By id or by their words where the order is another, as one stretch where the breaks are others, or in order."""
    in_order: list[Stretch] = [(range(number, number + 1), [each]) for number, each in enumerate(theirs[: len(ours)])]
    is_as_many = len(ours) == len(theirs)
    if not theirs or (
        is_as_many
        and (not has_words(theirs[0]) or all(a.words == b.words for a, b in zip(ours, theirs, strict=True)))
        and _ids_are_in_step(ours, theirs)
    ):
        return in_order
    if numbers := _by_id(ours, theirs) or _by_words(ours, theirs):
        return [(range(number, number + 1), [each]) for number, each in zip(numbers, theirs, strict=True)]
    if is_as_many and all(
        a.size == b.size or spelled(a.words) == spelled(b.words) for a, b in zip(ours, theirs, strict=True)
    ):
        return in_order
    is_unbroken = not theirs[1:] or any(each.breaks for each in (*ours, *theirs))
    if is_unbroken and sum(each.size for each in ours) == sum(each.size for each in theirs):
        return [(range(len(ours)), theirs)]
    if has_words(theirs[0]) and "".join(spelled(each.words) for each in ours) == "".join(
        spelled(each.words) for each in theirs
    ):
        return [(range(len(ours)), theirs)]
    if not is_as_many:
        _report_unequal_numbers(ours, theirs, ledger)
    return in_order


def unequal(ours: Sentence, theirs: Sentence) -> str:
    noun = "token" if has_words(theirs) else "tag"
    sizes = f"This sentence has {counted(theirs.size, noun)}, but the key's, at line {ours.line}, has {ours.size:,}."
    is_cut = theirs.size < ours.size and (not has_words(theirs) or ours.words.startswith(theirs.words))
    return f"{sizes} Did the model cut it short?" if is_cut else sizes


def _ids_are_in_step(ours: Sequence[Sentence], theirs: Sequence[Sentence]) -> bool:
    return has_words(theirs[0]) or not theirs[0].id or [each.id for each in ours] == [each.id for each in theirs]


def _by_id(ours: Sequence[Sentence], theirs: Sequence[Sentence]) -> list[int]:
    """Ids that lead to other words are of another numbering."""
    known = {each.id: number for number, each in enumerate(ours) if each.id}
    numbers = [known[each.id] for each in theirs if each.id in known]
    if len(known) < len(ours) or len(set(numbers)) < len(theirs):
        return []
    pairs = ((ours[number], each) for number, each in zip(numbers, theirs, strict=True))
    fitting = sum(
        spelled(a.words) == spelled(b.words) if has_words(a) and has_words(b) else a.size == b.size for a, b in pairs
    )
    return numbers if 2 * fitting > len(theirs) else []


def _by_words(ours: Sequence[Sentence], theirs: Sequence[Sentence]) -> list[int]:
    """Only for a run that has every sentence."""
    if len(ours) != len(theirs) or not has_words(theirs[0]):
        return []
    waiting = defaultdict(list)
    for number in reversed(range(len(ours))):
        waiting[spelled(ours[number].words)].append(number)
    numbers = [alike.pop() for each in theirs if (alike := waiting.get(spelled(each.words)))]
    return numbers if len(numbers) == len(theirs) else []


def _report_unequal_numbers(ours: Sequence[Sentence], theirs: Sequence[Sentence], ledger: Ledger) -> None:
    numbers = f"The run has {counted(len(theirs), 'sentence')} and the key {len(ours):,}."
    if not has_words(theirs[0]):
        numbers += " With no ids or tokens to pair them by, nothing says which are which."
    for one, other in zip(ours, theirs, strict=False):
        if one.size != other.size:
            sizes = unequal(one, other).partition(" Did")[0]
            raise OffkeyError(f"{numbers} {sizes}", other.file, other.line, code=Code.SENTENCES_DIFFER)
    place = theirs[min(len(ours), len(theirs) - 1)]
    if not has_words(theirs[0]):
        raise OffkeyError(numbers, place.file, place.line, code=Code.SENTENCES_DIFFER)
    effect = (
        "From here on it is not scored."
        if len(theirs) > len(ours)
        else "This is its last, so the key's rest counts as missed."
    )
    ledger.report(Code.SENTENCES_DIFFER, f"{numbers} {effect}", place.file, place.line)
