"""Writing small Anafora corpora."""

from xml.sax.saxutils import escape


def _properties(pairs, named):
    items = "".join(f"<{name}>{escape(value)}</{name}>" for name, value in [*pairs, *named.items()])
    return f"<properties>{items}</properties>"


def entity(name, span, label, *pairs, **named):
    return f"<entity><id>{name}</id><span>{span}</span><type>{escape(label)}</type>{_properties(pairs, named)}</entity>"


def relation(name, label, *pairs, **named):
    return f"<relation><id>{name}</id><type>{label}</type>{_properties(pairs, named)}</relation>"


def write_document(root, name, annotations, text=None):
    """The first annotation is on line 3, and each has a line of its own."""
    folder = root / name
    folder.mkdir(parents=True, exist_ok=True)
    file = folder / f"{name}.Schema.{root.name}.completed.xml"
    file.write_text("\n".join(["<data>", "<annotations>", *annotations, "</annotations>", "</data>"]), encoding="utf-8")
    if text is not None:
        (folder / name).write_bytes(text.encode())
    return file


def write_pair(folder, key, run, text=None, name="doc"):
    write_document(folder / "key", name, key, text)
    write_document(folder / "run", name, run)
    return folder / "key", folder / "run"
