"""Drives Debian's headless Chromium over a pair of pipes, with the DevTools protocol."""

import base64
import json
import os
import shutil
import subprocess
import tempfile

EXECUTABLE = shutil.which("chromium-headless-shell")

# It reads descriptor 3 and writes 4. Its sandbox does not work for root, and no name resolves.
COMMAND = """exec "$0" --remote-debugging-pipe --user-data-dir="$1" --no-sandbox --disable-gpu \
--disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' --hide-scrollbars \
3<&0 4>&1 </dev/null >&2"""
NO_BUS = {"DBUS_SYSTEM_BUS_ADDRESS": "disabled:", "DBUS_SESSION_BUS_ADDRESS": "disabled:"}


class Browser:
    def __init__(self, width=1200, height=800):
        self.profile = tempfile.TemporaryDirectory(prefix="lanesmith-browser-")
        self.process = subprocess.Popen(
            ["sh", "-c", COMMAND, EXECUTABLE, self.profile.name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, **NO_BUS},
        )
        self.unread, self.sent, self.events, self.session = b"", 0, [], {}
        page = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", **page, flatten=True)
        for domain in ("Page", "Network", "Log"):
            self.call(f"{domain}.enable")
        self.resize(width, height)

    def close(self):
        # It exits when its input ends.
        self.process.communicate()
        self.profile.cleanup()

    def receive(self):
        while b"\0" not in self.unread:
            more = self.process.stdout.read1()
            if not more:
                raise RuntimeError(f"the browser ended with status {self.process.wait()}")
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        self.events.append(json.loads(text))
        return self.events[-1]

    def call(self, method, **parameters):
        self.sent += 1
        request = {"id": self.sent, "method": method, "params": parameters, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        self.process.stdin.flush()
        while (answer := self.receive()).get("id") != self.sent:
            pass
        if "error" in answer:
            raise RuntimeError(f"{method}: {answer['error']}")
        return answer["result"]

    def seen(self, method):
        """The events of one kind since the page was opened."""
        return [event["params"] for event in self.events if event.get("method") == method]

    def resize(self, width, height):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **metrics)

    def open(self, path):
        self.events.clear()
        self.call("Page.navigate", url=path.as_uri())
        while not self.seen("Page.loadEventFired"):
            self.receive()

    def evaluate(self, script):
        answer = self.call("Runtime.evaluate", expression=script, returnByValue=True)
        if "exceptionDetails" in answer:
            raise RuntimeError(f"{script}: {answer['result']}")
        return answer["result"].get("value")

    def each(self, selector, expression="e.textContent"):
        elements = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.evaluate(f"{elements}.map(e => {expression})")

    def click(self, selector):
        """With the mouse, so the element must be in sight."""
        box = self.each(selector, "e.getClientRects()[0].toJSON()")[0]
        place = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **place)

    def screenshot(self):
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])
