"""Corrected copies of a key, in which all that no edit touches stays as it is."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from offkey.files.line_editor import LineEditor
from offkey.files.output import write_copy
from offkey.model import Annotation, Document, Edits, Side, rewrite
from offkey.tasks.edited_units import edited_units
from offkey.tasks.muc.layout import Layout
from offkey.tasks.muc.write.changes import Change
from offkey.tasks.muc.write.objects import edit_objects
from offkey.tasks.muc.write.tags import edit_tags


def write_side(side: Side, edits: Edits, documents: Mapping[str, Document], target: Path) -> None:
    layout: Layout = side.layout
    pending = {unit: _change(side, unit, edits, new) for unit, new in edited_units(side, edits).items()}
    contents = {}
    for file in layout.bundle.files:
        editor = LineEditor(file)
        is_last = file is layout.bundle.files[-1]
        if layout.settings.kind.is_inline:
            edit_tags(editor, file.label, layout.settings.kind, pending, documents if is_last else None)
        else:
            edit_objects(editor, file.label, layout.settings, pending, is_last)
        contents[file] = editor.content()
    write_copy(layout.bundle.source, contents, target)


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
