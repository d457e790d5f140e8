"""The pages' templates, in which users' text is always escaped."""

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from offkey.model.measure import headline_text, score_text, score_title
from offkey.model.wording import amount, counted, plural
from offkey_resources import FOLDER


def template(name: str) -> Template:
    environment = Environment(
        loader=FileSystemLoader(FOLDER / "report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(amount=amount, counted=counted, plural=plural)
    environment.globals.update(score_title=score_title, score_text=score_text, headline_text=headline_text)
    return environment.get_template(name)
