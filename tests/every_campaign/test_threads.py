"""PySide builds each type when it is first used, and crashes if two threads do so at once."""

import subprocess
import sys

from tests.support import ROOT

# In a process of its own, since a module is imported only once.
SCRIPT = """
import gc, sys, threading

def note(event, details):
    if event == "import" and threading.current_thread() is not threading.main_thread():
        print(details[0], flush=True)

gc.disable()
sys.addaudithook(note)
from offkey_gui.application import application
from offkey_gui.samples import samples
from tests.support.driver import Driver

application()
ui = Driver()
for name in samples():
    ui.open_sample(name)
    for title in (*ui.window.tabs.shown_titles, *ui.window.side_tabs.shown_titles):
        ui.tab(title)
    ui.press("1")
"""


def test_no_worker_imports_anything_that_uses_qt():
    imported = subprocess.check_output([sys.executable, "-c", SCRIPT], cwd=ROOT, encoding="utf-8").split()
    assert "lxml.etree" in imported, "the workers' imports were not seen"
    assert [name for name in imported if name.startswith(("PySide6", "pyqtgraph", "offkey_gui"))] == []
