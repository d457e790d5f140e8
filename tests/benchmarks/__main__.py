"""`make bench`: run every module here that has a `measure`, or those named, and print a Markdown table."""

import importlib
import os
import pkgutil
import sys
import tempfile
from pathlib import Path

os.environ["QT_QPA_PLATFORM"] = "offscreen"
# With no screen, Qt remarks on each window manager feature that it lacks.
os.environ["QT_LOGGING_RULES"] = "default.warning=false"

names = sys.argv[1:] or [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
print("| Benchmark | Measured | Target | Met |\n|---|---|---|---|")
for name in names:
    module = None if name == "__main__" else importlib.import_module(f"tests.benchmarks.{name}")
    if hasattr(module, "measure"):
        with tempfile.TemporaryDirectory() as folder:
            os.environ["OFFKEY_HOME"] = str(Path(folder) / "home")
            for figure in module.measure(Path(folder)):
                met = {True: "yes", False: "**no**", None: ""}[figure.met]
                print(f"| {figure.name} | {figure.measured} | {figure.target} | {met} |", flush=True)
