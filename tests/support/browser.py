"""A headless Chromium, driven over a pair of pipes."""

import json
import os
import select
import subprocess
from contextlib import contextmanager

_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--remote-debugging-pipe",
]
_PATIENCE = 120


class Browser:
    def __init__(self, process):
        self._process = process
        self._unread = b""
        self._session = {}
        self.events = []
        target = self.send("Target.createTarget", url="about:blank")
        self._session = self.send("Target.attachToTarget", flatten=True, **target)
        self.send("Page.enable")
        self.send("Network.enable")

    def open(self, file):
        self.events = []
        self.send("Page.navigate", url=file.as_uri())
        while not (self.heard("Page.loadEventFired") and self.evaluate("location.href") == file.as_uri()):
            self.events.append(self._receive())

    def evaluate(self, expression):
        answer = self.send("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def each(self, selector, expression="each.textContent"):
        return self.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})].map(each => {expression})")

    def click(self, selector):
        place = "(each.scrollIntoView(), (({x, y}) => ({x: x + 5, y: y + 5}))(each.getBoundingClientRect()))"
        point = self.evaluate(f"(each => {place})(document.querySelector({json.dumps(selector)}))")
        for kind in ("mousePressed", "mouseReleased"):
            self.send("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **point)

    def heard(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def send(self, method, **parameters):
        message = {"id": 1, "method": method, "params": parameters, **self._session}
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        while "id" not in (answer := self._receive()):
            self.events.append(answer)
        assert "error" not in answer, answer
        return answer["result"]

    def _receive(self):
        while b"\0" not in self._unread:
            assert select.select([self._process.stdout], [], [], _PATIENCE)[0], "Chromium does not answer"
            more = self._process.stdout.read(1 << 16)
            assert more, "Chromium has stopped"
            self._unread += more
        message, _, self._unread = self._unread.partition(b"\0")
        return json.loads(message)


@contextmanager
def running(program, profile):
    # It reads from descriptor 3 and writes to 4, and will not start as root with its sandbox on.
    command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", program, *_FLAGS]
    command += [f"--user-data-dir={profile}", *["--no-sandbox"] * (os.geteuid() == 0)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        try:
            yield Browser(process)
        finally:
            process.terminate()
