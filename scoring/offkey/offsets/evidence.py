"""How well a span fits where it lies: by its file's text column, by word boundaries, and by agreement with the key.

Evidence is in points, about two for each factor of e by which it makes a coincidence less likely.
"""

from __future__ import annotations

import codecs
import html
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple, TypeAlias

from offkey.files.source import file_at
from offkey.model import Annotation, Document, OffkeyError, Progress, Side, no_progress
from offkey.offsets.conventions import PLAIN
from offkey.offsets.counting import TAG, Counting, Scale
from offkey.offsets.words import ENDS, STARTS, Place, kinds_of, widened

SAME_WORDS, IN_KEY, SAME_LENGTH = 16, 10, 6

FITS, UNCONFIRMED, MISFITS = range(3)
Fit: TypeAlias = tuple[int, int]
"""Points, and one of the three standings above. Only the source text can show that a span misfits."""

_SHARED_FITS: dict[Fit, Fit] = {}
"""There are few different ones, and a million spans need not have one each."""

_LONG_TEXT, _OPENING_SPANS = 100_000, 60
_DATE = re.compile(r"[\dX]{4}-?[\dX]{2}-?[\dX]{2}")


def count_misfits(fits: Iterable[Fit]) -> int:
    return sum(standing == MISFITS for _, standing in fits)


def same_words(claimed: str, selected: str) -> bool:
    """Files and tokenizers take liberties with blank space, quotation marks, case, accents' encoding and markup.

    Label Studio spells a line break as a backslash and an n.
    """
    return claimed == selected or _essence(claimed) == _essence(selected)


@lru_cache(maxsize=4_096)
def _essence(words: str) -> str:
    if "<" in words or "&" in words:
        words = html.unescape(re.sub(TAG, "", words))
    return unicodedata.normalize("NFC", "".join(words.replace('"', "").replace("\\n", "").split())).casefold()


def is_astray(text: str, place: Place, words: str | None) -> bool:
    """Whether a span looks displaced, and not merely like a part of a word or of a number. It reads only the span."""
    start, end = place
    if not 0 <= start < end <= len(text):
        return True
    selected = text[start:end]
    if words is not None:
        return not same_words(words, selected)
    if selected != selected.strip():
        return True
    before, after = text[max(start - 1, 0) : start], text[end : end + 1]
    edges = kinds_of(f"{before or ' '}{selected[0]}") + kinds_of(f"{selected[-1]}{after or ' '}")
    return "aa" in edges and not selected.isalpha()


def claimed_words(annotation: Annotation) -> str | None:
    """What its file says that it selects. A filler such as 1921-XX-XX is a value worked out, not a quotation."""
    words = annotation.text
    return None if not words or (annotation.spans[0].role and _DATE.fullmatch(words)) else words


class Piece(NamedTuple):
    """One span of an annotation."""

    annotation: Annotation
    position: int
    """Among the annotation's spans."""
    now: Place
    counted: Place
    """In the file's own units, but from 0 and with the end exclusive."""
    words: str | None
    """What the file says that it selects."""


class Page:
    """One side's spans in one document, with all that they can be checked against."""

    def __init__(self, document: Document, pieces: list[Piece], key: Collection[Place] | None) -> None:
        self.document = document
        self.name = document.name
        self.text = document.text
        self.pieces = pieces
        self.key = key
        self._kinds = kinds_of(self.text or "")
        self._scales: dict[Counting, Scale] = {}

    @cached_property
    def fits(self) -> list[Fit]:
        """Of the pieces as they are."""
        fits = [self.fit(piece.now, piece.words) for piece in self.pieces]
        return list(map(_SHARED_FITS.setdefault, fits, fits))

    @cached_property
    def has_bom(self) -> bool:
        if self.text is None or not self.document.file:
            return False
        try:
            return (
                file_at(self.document.file)
                .read()
                .startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
            )
        except OffkeyError:
            return False

    def opening(self) -> Page:
        """Of a very long text, enough to hold its first doubtful spans, since each way of counting has to read it."""
        if self.text is None or len(self.text) <= _LONG_TEXT:
            return self
        doubtful = sorted(piece.now[1] for piece, fit in zip(self.pieces, self.fits, strict=True) if fit[1] != FITS)
        reach = max(doubtful[:_OPENING_SPANS], default=0)
        # Uncounted tags can put a span's true place far beyond its offsets.
        size = 3 * reach + _LONG_TEXT // 2
        key = self.key and {place for place in self.key if place[1] <= size}
        pieces = [piece for piece in self.pieces if piece.now[1] <= reach]
        return Page(Document(self.name, self.text[:size], self.document.file), pieces, key)

    def scale(self, counting: Counting) -> Scale:
        if counting not in self._scales:
            self._scales[counting] = Scale(counting, self.text or "", counting.copy == "bom" and self.has_bom)
        return self._scales[counting]

    def fit(self, place: Place, words: str | None) -> Fit:
        start, end = place
        text = self.text
        points = IN_KEY if self.key and place in self.key else 0
        unconfirmed = UNCONFIRMED if self.key and not points else FITS
        if text is None:
            if words is None:
                return points, unconfirmed
            return (points + SAME_LENGTH, unconfirmed) if len(words) == end - start else (points, UNCONFIRMED)
        if not 0 <= start < end <= len(text):
            return points, MISFITS
        opening, closing = STARTS[self._kinds[start : start + 2]], ENDS[self._kinds[end : end + 2]]
        if words is None:
            return points + opening + closing, unconfirmed if points or (opening and closing) else MISFITS
        selected = text[start:end]
        if not same_words(words, selected):
            return points + opening + closing, MISFITS
        standing = FITS if points or selected == selected.strip() else MISFITS
        return points + opening + closing + SAME_WORDS - (words.strip() != selected), standing

    def own_points(self, place: Place, words: str | None) -> int:
        """Without those for agreeing with the key, which may never decide where one span goes."""
        return self.fit(place, words)[0] - (IN_KEY if self.key and place in self.key else 0)

    def has_clean_edges(self, place: Place) -> bool:
        start, end = place
        kinds = self._kinds
        return 0 <= start < end < len(kinds) - 1 and bool(
            STARTS[kinds[start : start + 2]] and ENDS[kinds[end : end + 2]]
        )

    def is_astray(self, place: Place, words: str | None) -> bool:
        return self.text is not None and is_astray(self.text, place, words)

    def selects(self, place: Place, words: str | None) -> bool:
        """Whether the text column vouches for a place."""
        if words is None or self.text is None or place[0] < 0:
            return False
        return same_words(words, self.text[place[0] : place[1]])

    def holds_back(self, piece: Piece, place: Place) -> bool:
        """Whether a move would take a span off the words that its own file gives for it."""
        return not self.selects(place, piece.words) and self.selects(piece.now, piece.words)

    def widened(self, place: Place) -> Place:
        return widened(self._kinds, place)

    def word_edges(self, low: int, high: int) -> tuple[list[int], list[int]]:
        """Where words start and end, within a stretch of the text."""
        low = max(low, 0)
        words = [match.span() for match in re.finditer("[am]+|1+", self._kinds[low + 1 : max(high, 0) + 1])]
        return [low + start for start, _ in words], [low + end for _, end in words]


def checkable(side: Side) -> Side:
    """Nothing of a pool of responses, which may well hold the run's own mistakes."""
    return replace(side, units={}) if side.is_pooled else side


def places_by_document(annotations: Iterable[Annotation]) -> dict[str, set[Place]]:
    places = defaultdict(set)
    for annotation in annotations:
        for span in annotation.spans:
            places[annotation.document].add(span[:2])
    return dict(places)


def pages_of(
    side: Side, documents: Mapping[str, Document], key: Mapping[str, set[Place]], progress: Progress = no_progress
) -> list[Page]:
    convention = PLAIN.declared(side.account.convention)
    start_shift, end_shift = convention.one_based, convention.one_based - convention.inclusive
    pieces = defaultdict(list)
    for annotation in side.annotations():
        spans = annotation.spans
        if not spans:
            continue
        # The text column is about the spans of the first role, and cannot be shared out among several of them.
        is_whole = len(spans) == 1 or sum(span.role == spans[0].role for span in spans) == 1
        for position, written in enumerate(annotation.written or spans):
            words = claimed_words(annotation) if is_whole and not position else None
            now, counted = spans[position][:2], (written.start - start_shift, written.end - end_shift)
            pieces[annotation.document].append(
                Piece(annotation, position, now, now if now == counted else counted, words)
            )
    pages: list[Page] = []
    for name, own in pieces.items():
        progress(f"Checking the offsets of {side.name}", len(pages), len(pieces))
        pages.append(Page(documents.get(name) or Document(name), own, key.get(name)))
    return pages
