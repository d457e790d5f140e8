"""Putting annotations in their places in the key's text, from another way of counting or another copy of the text."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from offkey.model import Annotation, Span, rewrite
from offkey.model.schemes.timeml import DCT
from offkey.offsets.conventions import Ruler
from offkey.offsets.transfer import Frame, Placing


def converted(annotations: Sequence[Annotation], ruler: Ruler) -> Sequence[Annotation]:
    def placed(annotation: Annotation) -> Annotation:
        spans, written = ruler.place(annotation.spans)
        return replace(annotation, spans=spans, written=written) if written else annotation

    return annotations if ruler.is_plain else changed(annotations, placed)


def moved(annotations: Sequence[Annotation], key: Frame, run: Frame, has_offsets: bool = False) -> Sequence[Annotation]:
    """One in a header that the key's text lacks is left with no spans. If its file `has_offsets`, those are kept."""
    placing = Placing(key, run)

    def placed(annotation: Annotation) -> Annotation:
        if key.creation_time and annotation.spans == (run.creation_time,) and annotation.label == DCT:
            spans: tuple[Span, ...] = (key.creation_time,)
        else:
            spans = tuple(place for span in annotation.spans for place in placing.place(span))
        written = (annotation.written or annotation.spans) if has_offsets else None
        return annotation if spans == annotation.spans else replace(annotation, spans=spans, written=written)

    return changed(annotations, placed)


def changed(annotations: Sequence[Annotation], change: Callable[[Annotation], Annotation]) -> list[Annotation]:
    return list(filter(None, rewrite(annotations, change).values()))


def plain_frame(text: str) -> Frame:
    return Frame(text, Span(0, len(text)), is_framed=False)


def matching_frames(key: Frame, run: Frame) -> tuple[Frame, Frame]:
    """With bodies that hold the same words, as far as those can be found where nothing marks them."""
    if key.is_framed:
        is_whole = not run.is_framed and key.text.split() == run.text.split()
        return key._replace(body=Span(0, len(key.text))) if is_whole else key, run
    if not run.is_framed and (start := run.text.find(key.text)) >= 0:
        return key, run._replace(body=Span(start, start + len(key.text)))
    text, body, start = key.text, run.body_text, run.body.start
    if not text.startswith(body, start):
        openings = (text.find(body[:length]) for length in (len(body), 80, 20))
        start = next((found for found in openings if found >= 0), min(start, len(text)))
    end = start + len(body)
    if not text.startswith(body, start):
        closing = text.rfind(body[-20:], start)
        end = closing + len(body[-20:]) if closing >= 0 else len(text)
    return key._replace(body=Span(start, end)), run
