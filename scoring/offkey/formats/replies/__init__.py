"""A language model's replies as plain files: one for each document, or one with a reply on each line."""

import re

from offkey.files.source import SourceFile
from offkey.formats.format import Format, later

ENDINGS = (".txt", ".html", ".htm", ".md", ".out", ".json", "")
_OF_A_CORPUS = re.compile(r"<\?xml|<DOC[ >]|<DOCNO>|<TimeML", re.IGNORECASE)
_TAGGED = re.compile(r"<([A-Za-z][\w.-]*)>[^<>\n]+</\1>|<\w+ (?:class|type|label)=|\]\([A-Z][\w-]*\)")
_LISTED = re.compile(
    r"^```|<think>|^.{1,100} \([A-Z][A-Z_-]+\)\s*$|"
    r'"(?:text|entity|mention)"\s*:\s*"[^"\n]*"\s*,\s*"(?:label|type)"\s*:\s*"[^"\n]*"\s*\}',
    re.MULTILINE,
)


def _rate(file: SourceFile) -> float:
    if file.suffix not in ENDINGS or _OF_A_CORPUS.search(file.sample):
        return 0
    is_likely = file.suffix in (".html", ".htm") or _TAGGED.search(file.sample) or _LISTED.search(file.sample)
    return 0.5 if is_likely else 0


FORMAT = Format(
    "replies", "a model's replies", _rate, later("offkey.formats.replies.files:RepliesReader"), picks_files=True
)
