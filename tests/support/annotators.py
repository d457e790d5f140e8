"""A small Anafora project with three annotators."""

from tests.support.anafora import entity

TEXT = "On Monday 3 May we met."
DAY, NUMBER, MONTH = entity("1", "3,9", "Day"), entity("2", "10,11", "Number"), entity("3", "12,15", "Month")
WORK = {
    "one/one.Time.ann.completed.xml": [DAY, NUMBER, MONTH],
    "one/one.Time.bob.completed.xml": [DAY, MONTH],
    "one/one.Time.preannotation.completed.xml": [DAY],
    "two/two.Time.ann.completed.xml": [DAY],
    "two/two.Time.bob.inprogress.xml": [],
    "two/two.Time.cy.completed.xml": [MONTH],
}


def write_project(folder):
    for name, annotations in WORK.items():
        file = folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"<data><annotations>{''.join(annotations)}</annotations></data>", encoding="utf-8")
        (file.parent / file.parent.name).write_text(TEXT, encoding="utf-8")
    return folder
