"""Putting annotations in their places in the key's text, from another way of counting or another copy of the text."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from offkey.corpus.contents import Contents, read_contents
from offkey.corpus.request import Request
from offkey.files.source import Source
from offkey.files.texts import TextFinder
from offkey.model import Annotation, Document, OffkeyError, Side, Span, rewrite
from offkey.model.schemes.timeml import DCT
from offkey.offsets.conventions import Convention, Ruler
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


class Standoff:
    """Reads sides that have a file for each document, and offsets into texts that lie apart."""

    def __init__(self, request: Request) -> None:
        self.documents: dict[str, Document] = {}
        self._request = request
        self._texts = request.texts()
        self.key: Contents | None = None
        self.key_side = self.read(request.key) if request.key else None

    def read(self, source: Source) -> Side:
        reader = self._request.open(source, self.key and self.key.reader)
        contents = read_contents(reader, self._request.progress, self.key)
        convention = reader.convention.declared(reader.opening.option("offsets"))
        if reader.opening.is_key:
            self.key = contents
        units = {
            name: converted(each.annotations, self._ruler(name, convention)) for name, each in contents.entries.items()
        }
        return contents.with_annotations(units).side(convention, is_converted=convention != reader.convention)

    def _ruler(self, name: str, convention: Convention) -> Ruler:
        if name not in self.documents:
            self.documents[name] = self._texts.document(name)
        # Scoring should not pay for decoding a text in which the convention changes nothing.
        if convention.unit == "characters" and _lacks_cr(self._texts, name):
            return Ruler(convention, None)
        return Ruler(convention, self.documents[name].needed_text())


def _lacks_cr(texts: TextFinder, name: str) -> bool:
    try:
        return (file := texts.file(name)) is not None and b"\r" not in file.read()
    except OffkeyError:
        return True
