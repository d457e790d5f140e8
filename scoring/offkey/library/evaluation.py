"""An evaluation as a notebook needs it."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Callable
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from offkey import model
from offkey.model import OffkeyError, Severity
from offkey.model.measure import headline_text
from offkey.model.wording import counted

if TYPE_CHECKING:
    from pandas import DataFrame

WINDOW = "offkey_gui"
NO_WINDOW = (
    "This install of offkey has no window. For that, install from the top of its repository, and not from `scoring`: "
    "`pip install .` brings PySide6 and pyqtgraph."
)
_MOST_RUNS = 8


class Evaluation(model.Evaluation):
    def __repr__(self) -> str:
        lines = [f"<Evaluation of {self.title}"]
        for run in self.runs[:_MOST_RUNS] if self.key else ():
            standing = f"{run.standing}, incomplete" if run.incomplete else run.standing
            lines.append(
                f"  {run.name}: {headline_text(run.headline, run.measure.places)}  {run.measure.title} ({standing})"
            )
        severities = [each.severity for each in self.problems]
        counts = [counted(severities.count(each), each) for each in Severity if each in severities]
        return "\n".join([*lines, *([f"  problems: {', '.join(counts)}"] if counts else [])]) + ">"

    def _repr_html_(self) -> str:
        from offkey.report.notebook import notebook_html

        return notebook_html(self)

    def __reduce__(self) -> tuple[Callable[[bytes], Any], tuple[bytes]]:
        """With its texts, so that it needs none of its files."""
        from offkey.library.pickling import pickled, unpickled

        texts = [each.text for each in self.documents.values() if not each.is_slow]
        return unpickled, (pickled((vars(self), texts)),)

    def patterns(self) -> DataFrame:
        """A line for each group of differences in each run, the costliest first."""
        from pandas import DataFrame

        from offkey.analysis.patterns import find_patterns, pattern_record

        records = ({"name": run.name, **pattern_record(each)} for run in self.runs for each in find_patterns(run))
        return DataFrame(records, columns=["name", "cause", "label", "wording", "count", "gain"])

    def view(self) -> subprocess.Popen[bytes]:
        """Open the window on the same inputs. It is a process of its own, so a notebook goes on meanwhile."""
        from offkey.library.pickling import pickled

        if find_spec(WINDOW) is None:
            raise OffkeyError(NO_WINDOW)
        window = subprocess.Popen(
            [sys.executable, "-m", f"{WINDOW}.piped"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        assert window.stdin and window.stdout
        with window.stdin, window.stdout:
            window.stdin.write(pickled(self.inputs))
            window.stdin.close()
            refusal = window.stdout.readline()
        if refusal != b"\n":
            window.wait()
            raise OffkeyError(refusal.decode().strip() or "The window could not be started.")
        return window
