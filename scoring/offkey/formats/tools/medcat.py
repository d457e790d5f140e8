"""MedCATtrainer's export: projects, their documents, and concepts that people confirmed or struck out."""

from typing import Any

from offkey.files.source import SourceFile
from offkey.formats.format import Entry, Opening
from offkey.formats.tools.reader import ToolReader, filled
from offkey.model import Annotation, Document
from offkey.model.schemes.spans import UNNAMED
from offkey.model.wording import shortened

_READ = frozenset(
    [
        "projects",
        "documents",
        "annotations",
        "id",
        "name",
        "text",
        "user",
        "start",
        "end",
        "cui",
        "value",
        "meta_anns",
        "validated",
        "correct",
        "alternative",
        "manually_created",
        "deleted",
        "killed",
        "irrelevant",
    ]
)


class MedcatReader(ToolReader):
    def __init__(self, opening: Opening) -> None:
        super().__init__(opening)
        self.list_files({file: file.stem for file in self.files}, self._parse)

    def _parse(self, file: SourceFile, stem: str, folder: str) -> None:
        export = self.only_value(file)
        documents = [each for project in export["projects"] for each in project["documents"]]
        parts = (
            export,
            *export["projects"],
            *documents,
            *(each for own in documents for each in own.get("annotations") or ()),
        )
        self.ledger.kept.update(f"member “{shortened(name)}”" for part in parts for name in part if name not in _READ)
        for project in export["projects"]:
            everyone = _users([each for document in project["documents"] for each in document.get("annotations") or ()])
            for document in project["documents"]:
                name, given = str(document.get("name") or document["id"]), document.get("annotations") or ()
                text = Document(name, document["text"], file.label) if isinstance(document.get("text"), str) else None
                # Only in a project of one person does a document with nothing in it show who looked at it.
                for user in _users(given) if everyone[1:] else everyone or [""]:
                    own = (self._annotation(each, file.label, name) for each in given if _user(each) == user)
                    self.add(user or folder, name, Entry(list(filter(None, own)), file.label, 1, text))

    def _annotation(self, given: Any, file: str, name: str) -> Annotation | None:
        is_right = any(given.get(flag) for flag in ("alternative", "manually_created")) or given.get("correct", True)
        if given.get("validated") is False:
            self.ledger.unread["suggestion that nobody checked"] += 1
        elif any(given.get(flag) for flag in ("deleted", "killed", "irrelevant")) or not is_right:
            self.ledger.kept["suggestion that was struck out"] += 1
        elif span := self.ledger.span(str(given.get("start", "")), str(given.get("end", "")), file, None, name):
            tasks = given.get("meta_anns") or ()
            fields = filled(
                (each["name"], each["value"]) for each in (tasks.values() if isinstance(tasks, dict) else tasks)
            )
            words = given["value"] if isinstance(given.get("value"), str) else None
            return Annotation(
                name, str(given.get("cui") or "").strip() or UNNAMED, (span,), fields, file=file, text=words
            )
        return None


open_files = MedcatReader


def _user(annotation: Any) -> str:
    return str(annotation.get("user") or "")


def _users(annotations: Any) -> list[str]:
    return list(dict.fromkeys(map(_user, annotations)))
