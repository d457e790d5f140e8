"""Corrected copies of a key, in which all that no edit touches stays as it is."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from offkey.files.line_editor import LineEditor
from offkey.files.source import SourceFile
from offkey.formats.changes import Change, edited_units
from offkey.formats.format import Documents, Files
from offkey.formats.muc.write_objects import edit_objects
from offkey.formats.muc.write_tags import edit_tags
from offkey.model import Annotation, Edits, Side, rewrite
from offkey.model.schemes.muc_settings import Settings


def edited_files(
    files: Sequence[SourceFile], settings: Settings, side: Side, edits: Edits, documents: Documents
) -> Files:
    pending = {unit: _change(side, unit, edits, new) for unit, new in edited_units(side, edits).items()}
    contents = {}
    for file in files:
        editor, is_last = LineEditor(file), file is files[-1]
        if settings.kind.is_inline:
            edit_tags(editor, file.label, settings.kind, pending, documents if is_last else None)
        else:
            edit_objects(editor, file.label, settings, pending, is_last)
        contents[file] = editor.content()
    return contents


def _change(side: Side, unit: str, edits: Edits, added: list[Annotation]) -> Change:
    before = side.units.get(unit, ())
    replacements = {new: old for old in before if (new := edits.replaced.get(old))}
    # A link may lead to an annotation, or straight to what replaces it.
    results = rewrite([*before, *added], lambda each: _relinked(edits.replaced.get(each, each), replacements))
    return Change({old: results[old] for old in before}, [new for each in added if (new := results[each])])


def _relinked(annotation: Annotation | None, originals: Mapping[Annotation, Annotation]) -> Annotation | None:
    if annotation is None or not any(target in originals for _, target in annotation.links):
        return annotation
    fields = tuple(
        (name, originals.get(to, to) if isinstance(to, Annotation) else to) for name, to in annotation.fields
    )
    return replace(annotation, fields=fields)
