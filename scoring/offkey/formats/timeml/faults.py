"""What the official scorer demands of a file before it scores anything."""

from collections.abc import Iterator

from offkey.files.xml import Element, line_of
from offkey.formats.timeml.markup import Markup, read_markup
from offkey.formats.timeml.read import IDS, REFERENCES, dangling, duplicate_id, fault
from offkey.model import Problem, Side
from offkey.model.schemes.timeml import EVENT, INSTANCE, LINK, TIMEX

_CHOICES = {
    (EVENT, "class"): "OCCURRENCE PERCEPTION REPORTING ASPECTUAL STATE I_STATE I_ACTION",
    (TIMEX, "type"): "DATE TIME DURATION SET",
    (INSTANCE, "tense"): "PAST PRESENT FUTURE NONE INFINITIVE PRESPART PASTPART",
    (INSTANCE, "aspect"): "PROGRESSIVE PERFECTIVE PERFECTIVE_PROGRESSIVE IMPERFECTIVE IMPERFECTIVE_PROGRESSIVE NONE",
    (INSTANCE, "polarity"): "POS NEG",
    (LINK, "relType"): "BEFORE AFTER IBEFORE IAFTER BEGINS BEGUN_BY ENDS ENDED_BY INCLUDES IS_INCLUDED SIMULTANEOUS "
    "IDENTITY DURING DURING_INV",
}
_INLINE = (EVENT, TIMEX, "SIGNAL")
# Reading reports these, since they change what is scored.
_READ_REFERENCES = {
    LINK: {"eventInstanceID", "timeID", "relatedToEventInstance", "relatedToTime"},
    INSTANCE: {"eventID"},
}


def further_faults(side: Side) -> Iterator[Problem]:
    """Those that reading passes over."""
    for name in side.reader.frames if side.account.format == "timeml" else ():
        markup = read_markup(side.reader.own_files[name])
        yield from (fault(markup, name, element, message) for element, message in _faults(markup))


def _faults(markup: Markup) -> Iterator[tuple[Element, str]]:
    root = markup.root
    if markup.body is root:
        yield root, "A TempEval-3 document has one <TEXT>, but this has none."
    if len(root.findall("DCT")) != 1 or len(root.findall("DCT//TIMEX3")) != 1:
        yield root, "A TimeML document has one <DCT>, which holds one <TIMEX3>: the creation time."
    lines: dict[tuple[str, str], int | None] = {}
    for element in root.iter(*IDS):
        kind = IDS[element.tag]
        if name := element.get(kind):
            if (kind, name) in lines and kind in ("lid", "sid"):
                yield element, duplicate_id(kind, name, lines[kind, name])
            lines.setdefault((kind, name), line_of(element))
    for element in root.iter(*IDS):
        for attribute, value in ((str(name), str(value)) for name, value in element.items()):
            is_read = attribute in _READ_REFERENCES.get(element.tag, ())
            if attribute in REFERENCES and not is_read and (REFERENCES[attribute], value) not in lines:
                yield element, dangling(attribute, value)
            choices = _CHOICES.get((element.tag, attribute), "").split()
            if choices and value not in choices:
                yield element, f"{attribute} is “{value}”, but must be one of {', '.join(choices)}."
        if element.tag in _INLINE and (outer := next(element.iterancestors(*_INLINE), None)) is not None:
            yield element, f"This <{element.tag}> is inside the <{outer.tag}> before it, and such tags may not nest."
