"""What is doubtful about a side as a whole, each with the first line that shows it."""

from collections.abc import Mapping

from offkey.corpus.contents import Contents
from offkey.corpus.sentence_pairs import spelled
from offkey.model import Annotation, Code, Document
from offkey.model.wording import counted
from offkey.offsets.alignment import text_difference


def report_documents(side: Contents, key: Contents | None, documents: Mapping[str, Document]) -> None:
    """An empty side, documents that the key lacks, and those with no text where others have one."""
    ledger, filled = side.reader.ledger, {name: e.annotations for name, e in side.entries.items() if e.annotations}
    if not (ledger.problems or filled):
        ledger.report(Code.NO_ANNOTATIONS, "It holds no spans.", side.reader.source.label)
    has_texts = any(documents[name].has_text for name in side.entries if name in documents)
    for name, annotations in filled.items():
        first = annotations[0]
        if key and name not in key.entries:
            message = f"The key has no document “{name}”. The run has {counted(len(annotations), 'span')} in it."
            ledger.report(Code.EXTRA_DOCUMENTS, message, first.file, first.line, name)
        elif not key and has_texts and name in documents and not documents[name].has_text:
            ledger.report(Code.NO_TEXT, f"There is no text for the document “{name}”.", first.file, first.line, name)


def report_repeats(side: Contents) -> None:
    repeats: list[tuple[Annotation, Annotation]] = []
    for every in (entry.annotations for entry in side.entries.values()):
        # Relations and events between spans have their own rules for repeats.
        annotations = [each for each in every if each.spans or not each.links]
        if len({each.spans for each in annotations}) < len(annotations):
            firsts = {(each.label, each.spans, each.fields): each for each in reversed(annotations)}
            pairs = ((firsts[each.label, each.spans, each.fields], each) for each in annotations)
            repeats += [(first, each) for first, each in pairs if first is not each]
    if repeats:
        first, again = next((pair for pair in repeats if pair[0].file != pair[1].file), repeats[0])
        message = f"What is said twice counts once: {counted(len(repeats), 'repeat')}"
        if first.file == again.file:
            side.reader.ledger.report(Code.REPEAT, f"{message}, first here.", again.file, again.line)
        else:
            advice = "A folder is read as one whole. If each file is a run of its own, give them one by one."
            message = f"{message}, as here and in {first.file}. {advice}"
            side.reader.ledger.report(Code.REPEATED_FILES, message, again.file, again.line)


def report_texts(run: Contents, key: Contents) -> None:
    """Where both sides give offsets and carry a document's text, they can be compared only if it is the same."""
    for name, theirs in run.entries.items():
        ours = key.entries.get(name)
        if ours and ours.text and theirs.text and not (ours.frame or theirs.frame):
            one, other = ((each.text or "").rstrip() for each in (ours.text, theirs.text))
            if run.reader.lists_records and spelled(one) == spelled(other):
                continue
            consequence, file = "Its offsets are taken to be in the key's text.", theirs.text.file
            for problem in text_difference(one, other, file, name, consequence):
                run.reader.ledger.problems.append(
                    problem._replace(line=theirs.line) if file == theirs.file else problem
                )
