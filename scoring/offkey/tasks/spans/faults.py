"""What is doubtful about a side as a whole, each with the first line that shows it."""

from collections.abc import Mapping

from offkey.model import Annotation, Document, Severity
from offkey.model.wording import counted
from offkey.offsets.alignment import text_difference
from offkey.tasks.spans.content import Content


def report_documents(content: Content, key: Content | None, documents: Mapping[str, Document]) -> None:
    """An empty side, documents that the key lacks, and those with no text where others have one."""
    if not content.problems and not any(content.units.values()):
        content.warn("It holds no spans.", content.source.label)
    has_texts = any(documents[name].has_text for name in content.units if name in documents)
    for name, annotations in content.units.items():
        if not annotations:
            continue
        first = annotations[0]
        if key and name not in key.units:
            message = f"The key has no document “{name}”. The run has {counted(len(annotations), 'span')} in it."
            content.warn(message, first.file, first.line, name)
        elif not key and has_texts and name in documents and not documents[name].has_text:
            content.warn(f"There is no text for the document “{name}”.", first.file, first.line, name)


def report_repeats(content: Content) -> None:
    repeats: list[tuple[Annotation, Annotation]] = []
    for annotations in content.units.values():
        if len({each.spans for each in annotations}) < len(annotations):
            firsts = {(each.label, each.spans, each.fields): each for each in reversed(annotations)}
            pairs = ((firsts[each.label, each.spans, each.fields], each) for each in annotations)
            repeats += [(first, each) for first, each in pairs if first is not each]
    if repeats:
        first, again = next((pair for pair in repeats if pair[0].file != pair[1].file), repeats[0])
        message = f"What is said twice counts once: {counted(len(repeats), 'repeat')}"
        if first.file == again.file:
            content.note(f"{message}, first here.", again.file, again.line)
        else:
            advice = "A folder is read as one whole. If each file is a run of its own, give them one by one."
            content.warn(f"{message}, as here and in {first.file}. {advice}", again.file, again.line)


def report_texts(run: Content, key: Content) -> None:
    """Where both sides carry a document's text, offsets can be compared only if it is the same."""
    for name in filter(key.texts.__contains__, run.texts):
        ours, theirs = ((side.texts[name].text or "").rstrip() for side in (key, run))
        file, line = run.texts[name].file, run.places[name][1]
        consequence = "Its offsets are taken to be in the key's text."
        for problem in text_difference(ours, theirs, file, name, consequence, severity=Severity.WARNING):
            run.problems.append(problem._replace(line=line) if file == run.places[name][0] else problem)
