"""Tags with no tokens, a sentence on each line: the `predictions.txt` of Hugging Face's scripts."""

import re
from functools import partial

from offkey.files.source import SourceFile
from offkey.files.text import split_lines
from offkey.formats.conll.tags import is_tag
from offkey.formats.format import Format, Opening, Reader

_NUMBER = re.compile(r"\d{1,3}|-100")


class TagLinesReader(Reader):
    def __init__(self, opening: Opening) -> None:
        from offkey.formats.records.tagged import TagsReading

        super().__init__(opening)
        for file in self.files:
            lines = ((number, line.split()) for number, line in enumerate(split_lines(file.text()), 1))
            items = [(number, [int(a) if _NUMBER.fullmatch(a) else a for a in tags]) for number, tags in lines if tags]
            self.documents[file.label] = partial(TagsReading(self, file.label, None).read, items)


def _rate(file: SourceFile) -> float:
    rows = [line.split() for line in split_lines(file.sample)[:50] if line.strip()]
    rows = rows[:-1] or rows
    # One or two columns of tags, with no tokens, are CoNLL's.
    if max(map(len, rows), default=0) < 3:
        return 0
    if all(is_tag(each) for row in rows for each in row):
        return 0.9
    is_ragged = len(set(map(len, rows))) > 2
    return 0.55 if is_ragged and all(_NUMBER.fullmatch(each) for row in rows for each in row) else 0


FORMAT = Format("tags", "lines of tags", _rate, TagLinesReader)
