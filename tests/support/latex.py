"""Compiling exported tables."""

import shutil
import subprocess

import pytest


def compiled(tables, folder, engine="pdflatex"):
    """The text that lies on the PDF's pages."""
    if not (shutil.which(engine) and shutil.which("pdftotext")):
        pytest.skip(f"{engine} or pdftotext is not installed")
    body = "\\clearpage\n".join(tables)
    source = f"\\documentclass{{article}}\\usepackage{{booktabs}}\\begin{{document}}\n{body}\\end{{document}}\n"
    (folder / "tables.tex").write_text(source, encoding="utf-8")
    done = subprocess.run(
        [engine, "-halt-on-error", "-interaction=nonstopmode", "tables"], cwd=folder, capture_output=True
    )
    assert done.returncode == 0, done.stdout.decode(errors="replace")[-1500:]
    return subprocess.run(
        ["pdftotext", "tables.pdf", "-"], cwd=folder, capture_output=True, text=True, check=True
    ).stdout
