"""Reading TimeML, whose every file has its own copy of the text."""

from collections.abc import Callable

from offkey.corpus.contents import Contents, read_contents
from offkey.corpus.placing import matching_frames, moved
from offkey.corpus.request import Request
from offkey.files.source import Source
from offkey.formats.format import Entry
from offkey.model import Code, Severity
from offkey.model.wording import counted, listed
from offkey.offsets.alignment import text_difference
from offkey.offsets.transfer import Frame

_TEXTS_DIFFER = "Its tags are moved onto the key's words, so the score is our reading: the official scorer gives none."


def read_inline(
    request: Request, source: Source, key: Contents | None, frame_for: Callable[[str, Entry], Frame | None]
) -> Contents:
    """`frame_for` gives the text that a document's spans are to count into, if that is not its own."""
    contents = read_contents(request.open(source, key and key.reader), request.progress, key)
    ledger, units, unframed, shifted = contents.reader.ledger, {}, [], []
    for name, entry in contents.entries.items():
        if entry.frame and not entry.frame.is_framed:
            unframed.append(name)
        if entry.frame and (frame := frame_for(name, entry)):
            ours, theirs = matching_frames(frame, entry.frame)
            units[name] = moved(entry.annotations, ours, theirs)
            texts = ours.body_text, theirs.body_text
            if theirs.is_framed or texts[0].split() != texts[1].split():
                found = text_difference(*texts, entry.file, name, _TEXTS_DIFFER, theirs.line)
                ledger.problems += [problem._replace(severity=Severity.ERROR) for problem in found]
            if theirs.is_framed and not frame.is_framed and ours.body.start != theirs.body.start:
                shifted.append(name)
    if unframed:
        message = (
            f"There is no <TEXT> in {counted(len(unframed), 'document')} ({listed(unframed)}), so the tags there are "
            "placed by their words. The official scorer needs one, so the score is our reading."
        )
        ledger.report(Code.UNSCORABLE, message, source.label)
    if shifted:
        message = (
            f"In {counted(len(shifted), 'document')} the run's header is not as long as the key's, so its offsets were "
            f"counted from <TEXT> ({listed(shifted)}). The official scorer does not, so the score is our reading."
        )
        ledger.report(Code.OUR_READING, message, source.label)
    return contents.with_annotations(units)
