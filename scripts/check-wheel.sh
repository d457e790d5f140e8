#!/bin/sh
# Install offkey as a user would, outside the checkout, and open every sample: from a wheel, then from a git URL.
set -eu
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"${PYTHON:-python3}" -m venv env
pip="env/bin/python -m pip --quiet --disable-pip-version-check"

open_every_sample() {
    env/bin/offkey --version
    for sample in "$checkout"/resources/offkey_resources/samples/*/; do
        name=$(basename "$sample")
        LC_ALL=C OFFKEY_HOME=home env/bin/offkey demo "$name" --screenshot "$name.png" 2>log || { cat log; exit 1; }
        test -s "$name.png"
        rm "$name.png"
    done
    env/bin/python -c "from offkey_resources import manual_folder; (manual_folder() / 'docs/browsing.md').read_bytes()"
    echo "Every sample opens from $1."
}

$pip wheel --no-deps --wheel-dir wheels "$checkout"
$pip install -c "$checkout/constraints.txt" wheels/offkey-*.whl
open_every_sample "the wheel"

$pip uninstall --yes offkey
$pip install --no-deps "git+file://$checkout"
open_every_sample "a git URL"

# A server's install: the library and the commands, with no Qt.
"${PYTHON:-python3}" -m venv server
pip="server/bin/python -m pip --quiet --disable-pip-version-check"

score_without_qt() {
    samples="$checkout/resources/offkey_resources/samples"
    if $pip show PySide6-Essentials pyqtgraph 2>/dev/null; then exit 1; fi
    server/bin/offkey score "$samples/spans/both.conll" | grep -q "F1 "
    server/bin/offkey report "$samples/llm/gold.jsonl" "$samples/llm/lists.jsonl" -o report.html 2>log || { cat log; exit 1; }
    rm report.html
    server/bin/python -c "import offkey; assert 'table' in offkey.evaluate([['B-X']], [['O']])._repr_html_()"
    server/bin/offkey view 2>&1 | grep -q "PySide6"
    echo "Scoring needs no Qt, from $1."
}

$pip install -c "$checkout/constraints.txt" "$checkout/scoring"
score_without_qt "the scoring folder"

$pip uninstall --yes offkey
$pip install --no-deps "git+file://$checkout#subdirectory=scoring"
score_without_qt "a git URL"
