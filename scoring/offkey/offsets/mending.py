"""Where each span of a side belongs: by a copy of its text, the corpus's rule, its document's, or its own words."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from offkey.model import Progress
from offkey.model.wording import listed
from offkey.offsets.anchoring import anchored
from offkey.offsets.by_document import Start, rules_by_document
from offkey.offsets.carrying import Carrier
from offkey.offsets.causes import ANCHORED, OTHER_COPY, Slip, slips_of
from offkey.offsets.conventions import Convention
from offkey.offsets.counting import Counting, Scale
from offkey.offsets.evidence import MISFITS, Fit, Page, count_misfits
from offkey.offsets.repair import Move, Words
from offkey.offsets.rules import Attempt
from offkey.offsets.search import TOO_MANY_MISFITS, Trial, find_correction
from offkey.offsets.words import CLEAN_EDGE, Place

FEWEST_MISFITS = 5

_MOST_LEFT = 0.25
_FEWEST_ANCHORED, _USUAL_STRAYS = 3, 0.02
_OPEN = "The rule would suit it as well in another place."
_NO_COPY = "The text that the system read has too little in common with this one."
_NOT_CARRIED = "The text has nothing in the place of its words."


@dataclass
class Mending:
    """Of one document. Its pieces go by their index."""

    page: Page
    slips: Sequence[Slip] = ()
    detail: str = ""
    moves: dict[int, Move] = field(default_factory=dict)
    left: dict[int, str] = field(default_factory=dict)
    """Why each stays where it is, though it does not belong there."""
    departs: bool = False
    """Whether it is not as the rule of the whole corpus would have it."""
    fits: Sequence[Fit] = ()

    @property
    def places(self) -> list[Place]:
        return [self.moves[n].place if n in self.moves else piece.now for n, piece in enumerate(self.page.pieces)]

    @property
    def misfits(self) -> int:
        return count_misfits(self.fits)

    @property
    def is_lost(self) -> bool:
        """Whether most of its spans would stay far from their words. A tagger's parts of words are not."""
        page = self.page
        if self.misfits < max(len(page.pieces) / 2, FEWEST_MISFITS):
            return False
        pairs = zip(page.pieces, self.places, self.fits, strict=True)
        astray = sum(fit[1] == MISFITS and page.is_astray(place, piece.words) for piece, place, fit in pairs)
        return astray >= max(len(page.pieces) / 3, FEWEST_MISFITS - 1)

    def refit(self) -> None:
        page = self.page
        self.fits = fits = list(page.fits)
        for index, move in self.moves.items():
            fits[index] = page.fit(move.place, None if move.words is Words.RETAKEN else page.pieces[index].words)


class Asked(NamedTuple):
    """What a person may add to the diagnosis of a run."""

    copy_of: Callable[[str], str | None] | None = None
    """From a document's name to the text that the system read."""
    snaps: bool = False
    takes_strays: bool = False
    """Whether to place even a stray span or two, which are not enough to say that a file's offsets are wrong."""


NOTHING_ASKED = Asked()


def mend(pages: Sequence[Page], declared: Convention, asked: Asked, progress: Progress) -> list[Mending]:
    copies = {page: asked.copy_of(page.name) for page in pages if page.text} if asked.copy_of else {}
    mendings = {page: each for page, copy in copies.items() if copy and (each := _carried(page, copy, declared))}
    rest = [page for page in pages if page not in mendings]
    trial = find_correction(rest, Counting.of(declared), progress)
    if trial and not _leaves_most_sound(trial):
        trial = None
    found = _under(trial, rest, declared, progress)
    # Longer ends that are then trimmed can mimic a shift in a part of the text, and take in punctuation in the rest.
    if trial and trial.correction.trims and (trial.correction.shift or trial.correction.overshoot):
        found = max(_under(None, rest, declared, progress), found, key=_merit)
    if not asked.takes_strays and _has_only_strays(found.values()):
        found = {page: Mending(page, fits=page.fits) for page in rest}
    mendings |= found
    return [mendings[page] for page in pages]


def _under(trial: Trial | None, pages: Sequence[Page], declared: Convention, progress: Progress) -> dict[Page, Mending]:
    common, starts = _by_common_rule(trial, declared) if trial else ({}, {})
    mendings = {page: common.get(page) or Mending(page, fits=page.fits) for page in pages}
    # A filler's words need not be a quotation, and a document has too few of them to show a rule of its own.
    plain = [page for page in pages if page.text and not page.pieces[0].annotation.spans[0].role]
    starts = {page: starts.get(page) or Start(page.fits, 0) for page in plain}
    attempts = rules_by_document(starts, declared, progress)
    own = {page: _by_own_rule(page, attempt) for page, attempt in attempts.items()}
    guessed = {page for page, attempt in attempts.items() if attempt.is_fitted and not page.pieces[0].words}
    if guessed and _leaves_much_unexplained(mendings, own):
        own = {page: each for page, each in own.items() if page not in guessed}
    mendings |= own
    for page in plain:
        if mendings[page].misfits:
            _anchor(mendings[page])
    return mendings


def _leaves_much_unexplained(before: Mapping[Page, Mending], changed: Mapping[Page, Mending]) -> bool:
    """Some shift or other mends a few short spans, so that is believed only where little else stays wrong."""
    left = sum(each.misfits for each in {**before, **changed}.values() if each.is_lost)
    return left > _MOST_LEFT * sum(each.misfits for each in before.values())


def _has_only_strays(mendings: Collection[Mending]) -> bool:
    moved = [(len(each.moves), len(each.page.pieces)) for each in mendings]
    return (
        all(list(each.slips) == [ANCHORED] for each in mendings if each.moves)
        and all(number < max(min(_FEWEST_ANCHORED, size / 2), 2) for number, size in moved)
        and sum(number for number, _ in moved) < _USUAL_STRAYS * sum(size for _, size in moved)
    )


def _merit(mendings: Mapping[Page, Mending]) -> tuple[int, int]:
    """The points less the moves; then, as a rule is a better account than none, how few documents need anchoring."""
    points = sum(points for each in mendings.values() for points, _ in each.fits)
    moves = sum(len(each.moves) for each in mendings.values())
    return points - moves, -sum(ANCHORED in each.slips for each in mendings.values())


def _leaves_most_sound(trial: Trial) -> bool:
    with_text = sum(len(page.pieces) for page in trial.fits if page.text is not None)
    misfits = sum(map(count_misfits, trial.fits.values()))
    return misfits < max(TOO_MANY_MISFITS * with_text, FEWEST_MISFITS)


def _by_common_rule(trial: Trial, declared: Convention) -> tuple[dict[Page, Mending], dict[Page, Start]]:
    """Also what it would make of each document with no exceptions. One that is better as it is stays so."""
    correction = trial.correction
    slips = slips_of(correction, declared, _shifts(trial), _trimmed_edges(trial))
    why, words = listed([slip.name for slip in slips]), (Words.TRIMMED if correction.trims else Words.KEPT)
    mendings, starts = {}, {}
    for page, places in trial.places.items():
        fits, plain = trial.fits[page], list(trial.fits[page])
        for index, place in trial.held[page].items():
            plain[index] = page.fit(place, page.pieces[index].words)
        gain = sum(points for points, _ in plain) - sum(points for points, _ in page.fits)
        if page.text and gain < -CLEAN_EDGE:
            mendings[page] = Mending(page, departs=True, fits=page.fits)
            continue
        pairs = enumerate(zip(page.pieces, places, strict=True))
        moves = {index: Move(place, why, words) for index, (piece, place) in pairs if place != piece.now}
        mendings[page] = Mending(page, slips if moves else (), moves=moves, fits=fits)
        starts[page] = Start(plain, gain)
    return mendings, starts


def _by_own_rule(page: Page, attempt: Attempt) -> Mending:
    mending = Mending(page, attempt.slips, attempt.detail, departs=True)
    why = listed([slip.name for slip in attempt.slips])
    for index, (piece, place) in enumerate(zip(page.pieces, attempt.places, strict=True)):
        if index in attempt.unsure and (place != piece.now or page.fits[index][1] == MISFITS):
            mending.left[index] = _OPEN
        elif place != piece.now and not page.holds_back(piece, place):
            mending.moves[index] = Move(place, why)
    mending.refit()
    return mending


def _anchor(mending: Mending) -> None:
    found = anchored(mending.page, mending.places, mending.left)
    mending.left |= {index: each for index, each in found.items() if isinstance(each, str)}
    if moves := {index: Move(each, ANCHORED.name) for index, each in found.items() if not isinstance(each, str)}:
        if mending.moves.keys() <= moves.keys():
            mending.slips, mending.detail = (), ""
        mending.moves = {
            n: move for n, move in (mending.moves | moves).items() if move.place != mending.page.pieces[n].now
        }
        mending.slips, mending.departs = [*mending.slips, ANCHORED], True
        mending.refit()


def _carried(page: Page, copy: str, declared: Convention) -> Mending | None:
    """Nothing if the copy is the very text."""
    if copy == page.text:
        return None
    if not (carrier := Carrier(page.text or "", copy)).is_a_copy:
        return Mending(page, left={n: _NO_COPY for n, fit in enumerate(page.fits) if fit[1] == MISFITS}, fits=page.fits)
    mending, scale = Mending(page, departs=True), Scale(Counting.of(declared), copy)
    for index, piece in enumerate(page.pieces):
        theirs = scale.in_text(*piece.counted)
        place = carrier.carried(theirs)
        if place is None:
            mending.left[index] = _NOT_CARRIED
        elif place != piece.now or not page.selects(place, piece.words or copy[slice(*theirs)]):
            words = Words.KEPT if page.selects(place, piece.words) else Words.RETAKEN
            mending.moves[index] = Move(place, f"{OTHER_COPY.name}: {carrier.cause(theirs)}", words)
    mending.refit()
    return replace(mending, slips=[OTHER_COPY]) if mending.moves else mending


def _shifts(trial: Trial) -> list[int]:
    """Of each document. One whose text column holds every span in place has none."""
    correction = trial.correction
    return [
        (correction.shifts.get(page.name, correction.shift) if places != [piece.now for piece in page.pieces] else 0)
        for page, places in trial.places.items()
    ]


def _trimmed_edges(trial: Trial) -> str:
    starts = ends = 0
    untrimmed = trial.correction._replace(trims=False)
    for page, places in trial.places.items() if trial.correction.trims else ():
        for (start, end), place in zip(untrimmed.places(page, page.pieces), places, strict=True):
            starts += start < place[0]
            ends += end > place[1]
    return "the start" if starts > 10 * ends else "the end" if ends > 10 * starts else "an edge"
