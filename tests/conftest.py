import os

import pytest

from offkey.cli.main import run
from offkey_gui.launch import PACKAGES
from tests.support import DATA, Result

os.environ["QT_QPA_PLATFORM"] = "offscreen"


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Settings, caches and unnamed reviews go to a folder of the test's own."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("OFFKEY_HOME", str(folder))
    return folder


@pytest.fixture
def offkey(capsys):
    """Run a command line in this process."""

    def call(*arguments):
        status = run([str(argument) for argument in arguments], PACKAGES)
        return Result(status, *capsys.readouterr())

    return call


@pytest.fixture
def data():
    if not DATA.is_dir():
        pytest.skip("the reference data (../shared/data) is absent")
    return DATA
