"""Finding each annotator's documents in an export, and making annotations of them."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property, partial

from offkey.files import limits
from offkey.files.source import SourceFile, unpacked_files
from offkey.formats.format import Entry, Ledger, Opening, Progressed, Share
from offkey.formats.records import is_json
from offkey.formats.tools import is_cas, is_project_file
from offkey.formats.tools.inception.cas import Cas, Linked, from_json, from_xmi, short_name
from offkey.formats.tools.inception.layers import Home, Layers
from offkey.formats.tools.inception.tsv import from_tsv
from offkey.formats.tools.inception.write import Original
from offkey.formats.tools.reader import SOURCE, TARGET, ToolReader, counted_entry, filled
from offkey.model import Annotation, Code, Document, OffkeyError, Span
from offkey.model.wording import listed
from offkey.offsets.conventions import Convention

CURATOR, IMPORTED = "CURATION_USER", "INITIAL_CAS"

_FOLDERS = ("annotation", "curation")


class InceptionReader(ToolReader):
    convention = Convention("utf16")

    def __init__(self, opening: Opening) -> None:
        super().__init__(opening)
        self.layers: Layers = opening.key.layers if isinstance(opening.key, InceptionReader) else Layers()
        files = [file for file in opening.files if file.suffix != ".zip"]
        self._types = next((file for file in files if file.name == "TypeSystem.xml"), None)
        files += self._unzipped(
            [file for file in opening.files if file.suffix == ".zip" and "source" not in file.parts]
        )
        self._states: dict[tuple[str, str], str] = {}
        for file in filter(is_project_file, files):
            self.attempt(partial(self._note_states, file), file, file.stem, "")
        if work := dict(_in_project(files)):
            self.files = opening.files
            self._list_project(work)
        elif loose := [file for file in files if is_cas(file) or self.source.is_file]:
            self.files = [*self.files, *(file for file in opening.files if file is self._types)]
            self.list_files({file: file.stem.removesuffix(".txt") for file in loose}, self._parse)
        else:
            message = "It holds annotations only in INCEpTION's binary files. Export it again with a secondary format."
            raise OffkeyError(f"{message} UIMA CAS XMI is best.", self.source.label, code=Code.UNKNOWN_FORMAT)

    def _unzipped(self, zips: list[SourceFile]) -> Iterator[SourceFile]:
        room = limits.UNPACKED_BYTES
        for file in (each for packed in zips for each in unpacked_files(packed)):
            room -= file.size()
            if room < 0:
                raise limits.too_large(self.source.label, limits.UNPACKED_BYTES)
            # Every zip has its own copy, which is most of its size.
            if file.name != "TypeSystem.xml" or not self._types:
                self._types = file if file.name == "TypeSystem.xml" else self._types
                yield file
            else:
                room += file.size()

    def _note_states(self, file: SourceFile) -> None:
        for each in self.only_value(file).get("annotation_documents") or ():
            self._states[each["name"], each["user"]] = each["state"]

    def _list_project(self, work: Mapping[SourceFile, str]) -> None:
        users = sorted({CURATOR, IMPORTED, *(user for _, user in self._states)}, key=len, reverse=True)
        for file, document in work.items():
            fitting = (user for user in users if re.fullmatch(rf"{re.escape(user)}_?\d*", file.stem))
            user = CURATOR if "curation" in file.parts[-4:-2] else next(fitting, file.stem)
            is_done = not self._states or self._states.get((document, user)) == "FINISHED"
            progress: Progressed = "gold" if user == CURATOR else "done" if is_done else "unfinished"
            name = document.removesuffix(".txt")
            if user == IMPORTED:
                self.ledger.kept["document as it was imported"] += 1
            else:
                self.attempt(partial(self._parse, file, name, user, progress), file, name, user)

    def _parse(self, file: SourceFile, name: str, annotator: str, progress: Progressed = "done") -> None:
        if is_json(file):
            cas = from_json(self.only_value(file), file.label)
        else:
            cas = from_xmi(file) if file.sample.lstrip().startswith("<") else from_tsv(file)
        self.layers.note(cas)
        self.originals.setdefault(name, Original(self.layers.homes, cas.segments, self._types))
        read = partial(self._read, cas._replace(segments=()), name, file.label)
        self.shares.append(Share(annotator, name, read, progress))

    @cached_property
    def _chosen(self) -> Mapping[str, str | None]:
        """A layer that is named for one side is meant for both."""
        options = self.opening.options
        asked = self.opening.option("layer") or options.get("layer") or options.get("key_layer") or ()
        chosen = self.layers.chosen(asked, self.opening.flag("layer"), self.source.label)
        said = [
            f"{short_name(layer)}:{feature}" if feature else short_name(layer)
            for layer, feature in sorted(chosen.items())
        ]
        if said and not asked:
            message = f"Labels are read from {listed(said, 12)}. --layer chooses layers, or LAYER:FEATURE."
            self.ledger.report(Code.CHOSEN_LAYERS, message, self.source.label)
        return chosen

    def _read(self, cas: Cas, name: str, file: str, ledger: Ledger) -> Entry:
        ledger.unread.update(cas.others)
        made: dict[object, Annotation] = {}
        for own, (layer, begin, end, features, line) in cas.spans.items():
            if layer in self._chosen:
                label = self._label(False, features, Home(layer, self._chosen[layer]))
                fields = filled(features.items(), [self._chosen[layer] or ""])
                made[own] = Annotation(name, label, (Span(begin, end),), fields, file=file, line=line)
            else:
                ledger.kept[f"{short_name(layer)} span"] += 1
        relations = []
        for link in cas.links:
            if link.source in made and link.target in made:
                relations.append(self._relation(link, made[link.source], made[link.target]))
            elif not (link.source in cas.spans and link.target in cas.spans):
                ledger.unread["relation whose ends are not spans"] += 1
        return counted_entry(Entry([*made.values(), *relations], file, 1, Document(name, cas.text, file)), ledger)

    def _relation(self, link: Linked, source: Annotation, target: Annotation) -> Annotation:
        feature = "role" if link.slot else self.layers.usual_feature(link.layer)
        label = self._label(True, link.features, Home(link.layer, feature, link.slot))
        fields = ((SOURCE, source), (TARGET, target), *filled(link.features.items(), [feature or ""]))
        return Annotation(source.document, label, (), fields, file=source.file, line=link.line)

    def _label(self, is_relation: bool, features: Mapping[str, str], home: Home) -> str:
        given = features.get(home.feature or "")
        label = given or short_name(home.layer)
        self.layers.homes.setdefault((is_relation, label), home if given else home._replace(feature=None))
        return label


def _in_project(files: list[SourceFile]) -> Iterator[tuple[SourceFile, str]]:
    """Each file under `annotation/DOCUMENT` or `curation/DOCUMENT`, perhaps from a zip there, with its document."""
    for file in files:
        depth = next((depth for depth in (3, 4) if file.parts[-depth:][0] in _FOLDERS and file.parts[depth - 1 :]), 0)
        if depth and is_cas(file):
            yield file, file.parts[1 - depth]
