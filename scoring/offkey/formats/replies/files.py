"""Which reply is of which document."""

from collections import Counter
from functools import partial

from offkey.files.text import split_lines
from offkey.formats.format import Entry, Ledger, Opening, Reader
from offkey.formats.replies import ENDINGS
from offkey.formats.replies.parsing import has_tags, parsed
from offkey.model import Code, OffkeyError


class RepliesReader(Reader):
    def __init__(self, opening: Opening) -> None:
        super().__init__(opening)
        if self.source.is_file:
            (file,) = self.files
            text, key = file.text(), opening.key
            is_one = opening.key_size == 1 or bool(key and file.stem in key.documents)
            lines = [text] if is_one else split_lines(text.rstrip("\r\n"))
            self.lists_records, self.record_count = not (key and file.stem in key.documents), len(lines)
            names = [f"d{number + 1}" for number in range(len(lines))] if self.lists_records else [file.stem]
            replies = {
                name: (reply, file.label, number)
                for number, (name, reply) in enumerate(zip(names, lines, strict=True), 1)
            }
        else:
            # Where the texts lie beside the replies, they are the .txt files.
            endings = Counter(file.suffix for file in self.files if file.suffix in ENDINGS)
            ending = max(endings, key=lambda each: (endings[each], each != ".txt"), default=None)
            self.files = [file for file in self.files if file.suffix == ending]
            if not self.files:
                raise OffkeyError("It holds no file of a reply.", self.source.label, code=Code.UNKNOWN_FORMAT)
            stems = Counter(file.stem for file in self.files)
            replies = {
                file.stem if stems[file.stem] == 1 else "/".join([*file.parts[:-1], file.stem]): (
                    file.text(),
                    file.label,
                    1,
                )
                for file in self.files
            }
        is_inline = any(has_tags(reply) for reply, _, _ in replies.values())
        self.documents = {name: partial(_read, is_inline, *own) for name, own in replies.items()}


def _read(is_inline: bool, reply: str, file: str, line: int, ledger: Ledger) -> Entry:
    return Entry((), file, line, reply=parsed(reply, is_inline, ledger))
