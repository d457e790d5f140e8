"""The order and the fate of background jobs."""

import threading

from offkey.model import OffkeyError
from offkey_gui.state import Listing


def test_held_jobs_share_one_thread_and_those_that_the_user_waits_for_go_first(ui):
    background, done = ui.state.background, []

    def submit(name, quiet):
        background.submit(name, lambda progress: (name, threading.current_thread()), done.append, quiet=quiet)

    with background.hushed():
        submit("first chore", True)
        submit("dropped", True)
        submit("awaited", False)
        submit("last chore", True)
    background.cancel("dropped")
    ui.settle()
    assert [name for name, _ in done] == ["awaited", "first chore", "last chore"]
    assert len({thread for _, thread in done} - {threading.main_thread()}) == 1


def test_a_held_job_that_fails_does_not_stop_the_next(ui):
    def fail(progress):
        raise OffkeyError("It broke.")

    background, done = ui.state.background, []
    with background.hushed():
        background.submit("failing", fail, done.append, quiet=True)
        background.submit("next", lambda progress: "next", done.append, quiet=True)
    ui.settle()
    assert (done, ui.notices) == (["next"], "It broke.")


def test_a_measure_chosen_during_a_reload_does_not_bring_the_old_files_back(ui, qtbot, monkeypatch):
    state, let_go = ui.open_sample().state, threading.Event()
    old, judge = state.run.but(measure="*:<span>"), Listing.__init__

    def slowly(listing, run, progress):
        if run is old:
            let_go.wait(10)
        judge(listing, run, progress)

    monkeypatch.setattr(Listing, "__init__", slowly)
    with qtbot.waitSignal(state.opened):
        state.reopen()
        state.show_run(old)
    let_go.set()
    ui.settle()
    assert (state.run.side, state.run.measure.name) == (state.evaluation.runs[0].side, "*:<span>")
    state.show_run(old)
    ui.settle()
    assert state.run.side is state.evaluation.runs[0].side is not old.side
