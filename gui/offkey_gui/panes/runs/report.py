"""Saving what is open as a report."""

from offkey.analysis.runs.comparison import Comparison
from offkey.campaigns.protecting import refuse_replacing
from offkey.files.output import write_file
from offkey.report.page import report_html
from offkey_gui.panes.runs.comparing import Comparing
from offkey_gui.widgets.paths import ask_where_to_save


def save_report(comparing: Comparing, with_text: bool) -> None:
    """It has the measure on screen, the user's ensembles and the open review's verdicts."""
    window = comparing.window
    evaluation, adjudication = window.state.evaluation, window.state.adjudication
    target = ask_where_to_save(window, "Save a report", "report.html", "Web page (*.html *.htm)")
    if not (evaluation and target):
        return

    def write(comparison: Comparison) -> None:
        refuse_replacing(target, evaluation)
        write_file(target, report_html(evaluation, comparison, adjudication, with_text=with_text))

    comparing.ask(write, lambda _: window.say(f"Saved {target}."), target)
