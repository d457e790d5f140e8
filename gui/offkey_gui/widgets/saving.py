"""Saving a table or a picture, which takes no time to make."""

from collections.abc import Callable

from offkey.campaigns.protecting import refuse_replacing
from offkey.files.output import write_file
from offkey.model import OffkeyError
from offkey_gui.widgets.paths import ask_where_to_save
from offkey_gui.window import Window


def save_as(window: Window, title: str, name: str, kinds: str, content: Callable[[str], bytes | str]) -> None:
    """`content` is given the ending of the chosen file, in lower case."""
    target, evaluation = ask_where_to_save(window, title, name, kinds), window.state.evaluation
    if target is None:
        return
    try:
        if evaluation:
            refuse_replacing(target, evaluation)
        write_file(target, content(target.suffix.lower()))
    except OffkeyError as error:
        window.tell(error)
    else:
        window.say(f"Saved {target}.")
