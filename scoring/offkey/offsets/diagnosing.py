"""Diagnosing a key and a run, each against the text and against the other."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from offkey.model import Annotation, Progress, ScoredRun, Side, no_progress
from offkey.offsets.causes import SNAPPED
from offkey.offsets.conventions import PLAIN
from offkey.offsets.diagnosis import Diagnosis, DocumentState, Suspect
from offkey.offsets.evidence import MISFITS, checkable, pages_of, places_by_document
from offkey.offsets.mending import FEWEST_MISFITS, NOTHING_ASKED, Asked, Mending, mend
from offkey.offsets.repair import Move, Repair, Spot, Words
from offkey.offsets.search import TOO_MANY_MISFITS, improves


def diagnose(run: ScoredRun, progress: Progress = no_progress, asked: Asked = NOTHING_ASKED) -> list[Diagnosis]:
    """The key's diagnosis, if it needs one, and then the run's. The run is checked against the corrected key."""
    of_key = _diagnose_side("key", run, run, None, NOTHING_ASKED, progress)
    sound = of_key.after if of_key and of_key.after else run
    of_run = _diagnose_side("run", run, sound, sound.key, asked, progress)
    has_texts = any(document.has_text for document in run.documents.values())
    is_vouched_for = not (of_key or has_texts) and _lengths_agree(run.side.annotations())
    if is_vouched_for and not (of_run and _lengths_agree(of_run.edits.replaced.values())):
        # The run's ends suit its own text column, so if the two sides' differ, it is the key that is out.
        of_key, of_run = _diagnose_side("key", run, run, run.side, NOTHING_ASKED, progress), None
    if of_key and of_key.after and of_run and of_run.after:
        of_key = replace(of_key, after=of_run.after)
    return list(filter(None, [of_key, of_run, _snapped(sound, of_run) if asked.snaps else None]))


def _lengths_agree(annotations: Iterable[Annotation | None]) -> bool:
    """Whether most are just as long as their text column."""
    agree = [
        len(each.text or "") == each.spans[0].end - each.spans[0].start for each in annotations if each and each.spans
    ]
    return 2 * sum(agree) > len(agree)


def _diagnose_side(
    role: str,
    run: ScoredRun,
    sound: ScoredRun,
    other: Side | None,
    asked: Asked,
    progress: Progress,
) -> Diagnosis | None:
    """`other` is the side whose places count as evidence."""
    side = run.key if role == "key" else run.side
    places = places_by_document(checkable(other).annotations()) if other else {}
    pages = pages_of(checkable(side), run.documents, places, progress)
    mendings = mend(pages, PLAIN.declared(side.account.convention), asked, progress)
    moves = {each.page.pieces[index][:2]: move for each in mendings for index, move in each.moves.items()}
    repair = Repair(role, side, run.documents, moves)
    diagnosis = _with_repair(repair, mendings, run, sound) if moves else _without_repair(repair, mendings, run)
    # Freeing a million spans in one go would hold up the window's thread as well.
    while places:
        places.popitem()
    while pages:
        pages.pop()
        mendings.pop()
    return diagnosis


def _with_repair(repair: Repair, mendings: Sequence[Mending], run: ScoredRun, sound: ScoredRun) -> Diagnosis:
    replaced = repair.edits.replaced
    has_text = any(each.page.text is not None for each in mendings)
    mends_lengths = not has_text and _lengths_agree(replaced.values()) and not _lengths_agree(replaced)
    return Diagnosis(
        repair,
        list(map(_state, mendings)),
        [suspect for each in mendings for suspect in _suspects(each)],
        spans=sum(len(each.page.pieces) for each in mendings),
        before=run,
        after=sound.but(key=repair.corrected) if repair.role == "key" else sound.but(side=repair.corrected),
        has_one_rule=not any(each.departs for each in mendings),
        is_relative=repair.role == "run" and not (has_text or mends_lengths),
    )


def _without_repair(repair: Repair, mendings: Sequence[Mending], run: ScoredRun) -> Diagnosis | None:
    with_text = sum(len(each.page.pieces) for each in mendings if each.page.text is not None)
    states = list(map(_state, mendings))
    lost = {state.name for state in states if state.is_unexplained}
    if not lost and sum(each.misfits + len(each.left) for each in mendings) < TOO_MANY_MISFITS * with_text:
        return None
    suspects = [suspect for each in mendings for suspect in _suspects(each)]
    if repair.role == "key" and suspects:
        # Some schemes mark parts of words, and a run that marks the same parts vouches for them.
        agreed = places_by_document(run.side.annotations())
        suspects = [
            each
            for each in suspects
            if each.annotation.text
            or each.annotation.spans[each.position][:2] not in agreed.get(each.annotation.document, ())
        ]
    if len(suspects) < TOO_MANY_MISFITS * with_text:
        suspects = [each for each in suspects if each.annotation.document in lost]
    if len(suspects) < FEWEST_MISFITS:
        return None
    return Diagnosis(repair, states, suspects, spans=with_text, before=run, after=None)


def _state(mending: Mending) -> DocumentState:
    return DocumentState(mending.page.name, mending.slips, mending.detail, len(mending.moves), mending.is_lost)


def _suspects(mending: Mending) -> Iterator[Suspect]:
    page, text = mending.page, mending.page.text or ""
    for index, (piece, before, after) in enumerate(zip(page.pieces, page.fits, mending.fits, strict=True)):
        is_explained = False
        if move := mending.moves.get(index):
            is_mended = after[1] != MISFITS and (improves(before, after) or after[1] < before[1])
            # Trimming alone explains a span even where its text column is wrong for another reason.
            is_trimmed = move.words is Words.TRIMMED and after[0] > before[0] and piece.now[0] <= move.place[0]
            is_explained = is_mended or (is_trimmed and text[slice(*piece.now)].strip() == text[slice(*move.place)])
        if is_explained or before[1] == MISFITS or index in mending.left:
            yield Suspect(piece.annotation, piece.position, is_explained, mending.left.get(index, ""))


def _snapped(sound: ScoredRun, earlier: Diagnosis | None) -> Diagnosis | None:
    """On top of the earlier diagnosis. A span that it could not place is not made to look sound."""
    if earlier and not earlier.after:
        return None
    before = earlier.after if earlier and earlier.after else sound
    moves = dict(earlier.repair.moves) if earlier else {}
    lost = {state.name for state in earlier.states if state.is_unexplained} if earlier else set()
    left = {each[:2] for each in earlier.suspects if each.remark} - moves.keys() if earlier else set()
    spots: list[Spot] = []
    states = []
    for page in pages_of(sound.side, sound.documents, {}):
        text, known = page.text or "", len(spots)
        for annotation, position, now, _, _ in page.pieces if page.name not in lost else ():
            spot = annotation, position
            start, end = place = moves[spot].place if spot in moves else now
            if 0 <= start < end <= len(text) and spot not in left and (whole := page.widened(place)) != place:
                why = f"{moves[spot].why}, then {SNAPPED.name}" if spot in moves else SNAPPED.name
                moves[spot] = Move(whole, why, Words.RETAKEN)
                spots.append(spot)
        states.append(DocumentState(page.name, [SNAPPED] if spots[known:] else (), moved=len(spots) - known))
    if not spots:
        return None
    repair = Repair("run", sound.side, sound.documents, moves)
    suspects = [Suspect(*spot, is_explained=True) for spot in spots]
    after = sound.but(side=repair.corrected)
    return Diagnosis(repair, states, suspects, spans=len(spots), before=before, after=after, snapped=spots)
