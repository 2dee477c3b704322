"""Drives the page as a user would, and reads what it shows."""

import io
import os
import re
import time
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from PIL import Image, ImageColor
from playwright.sync_api import expect

from descent_lab.figures.style import run_colour
from descent_lab.scenario import links

SCHOOL = "school.test"
"""The browsers take this name to 127.0.0.1, but do not count it as secure."""
RACE = {
    "surface": {"name": "himmelblau"},
    "start": [-0.5, -0.5],
    "steps": 1000,
    "optimizers": [
        {"name": "gd", "params": {"lr": 0.0002}},
        {"name": "adam", "params": {"lr": 0.05}},
    ],
}


def require(found, what):
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
    return found


def pixels_of_colour(image, colour, tolerance=40):
    """Columns and rows."""
    difference = abs(np.asarray(image.convert("RGB"), dtype=int) - ImageColor.getrgb(colour))
    return np.argwhere(difference.max(axis=-1) < tolerance)[:, ::-1]


class Tab:
    def __init__(self, page):
        self.page, self.problems, self.sent, self.received = page, [], [], []
        self.player = page.get_by_test_id("player")
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: self.problems.append(str(error)))
        page.on("dialog", lambda dialog: self.problems.append(f"dialog: {dialog.message}"))
        page.on("request", self._check_request)
        page.on("websocket", self._listen)

    def _check_request(self, request):
        address = urlsplit(request.url)
        if address.scheme.startswith("http") and address.hostname not in ("127.0.0.1", SCHOOL):
            self.problems.append(f"fetched {request.url}")

    def _listen(self, socket):
        socket.on("framesent", lambda frame: self.sent.append(frame))
        socket.on("framereceived", lambda frame: self.received.append(frame))

    def ready(self):
        self.page.wait_for_selector("[data-testid=player][data-step]")
        return self

    def opened(self):
        """Opening ends once the server has been told the first camera, and has answered."""
        self.until(lambda: any(b"camera=" in frame for frame in self.sent))
        told = next(frame for frame in self.sent if b"camera=" in frame)
        (name,) = re.findall(rb'"id":"(\w+)"', told)
        self.until(lambda: any(b'"answers":"' + name in frame for frame in self.received))
        expect(self.page.get_by_test_id("stApp")).to_have_attribute(
            "data-test-script-state", "notRunning"
        )
        return self

    def until(self, condition, seconds=30):
        deadline = time.monotonic() + seconds
        while not (result := condition()):
            assert time.monotonic() < deadline, "the page never got there"
            self.page.wait_for_timeout(50)
        return result

    def frames(self, count=3):
        self.page.evaluate(
            "async (n) => { while (n--) await new Promise(requestAnimationFrame); }", count
        )

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def field(self, path):
        return self.page.locator(f'[data-path="{path}"]').locator(
            "input:not([type=range]), select, textarea"
        )

    def type_into(self, path, text):
        self.field(path).fill(text)
        self.field(path).press("Enter")

    @property
    def step(self):
        return int(self.player.get_attribute("data-step"))

    @property
    def start(self):
        return tuple(map(float, self.player.get_attribute("data-start").split(",")))

    @property
    def scenario(self):
        """The one in the address bar."""
        return links.decode(parse_qs(urlsplit(self.page.evaluate("location.href")).query)["s"][0])

    @property
    def alert(self):
        return self.player.get_by_role("alert")

    def layer_starts(self, kind):
        """In the basins or the swarm on show. It is 0 while they are outdated."""
        return int(self.page.locator(f".dl-{kind}").get_attribute("data-starts"))

    def seek(self, step):
        self.page.get_by_role("slider", name="Step", exact=True).fill(str(step))
        expect(self.player).to_have_attribute("data-step", str(step))

    def plotly(self, view, expression):
        return (
            self.page.get_by_test_id(view).locator(".dl-plot").evaluate(f"(plot) => {expression}")
        )

    def ranges(self):
        return self.plotly(
            "contour", "[...plot._fullLayout.xaxis.range, ...plot._fullLayout.yaxis.range]"
        )

    def eye(self):
        camera = self.until(
            lambda: self.plotly(
                "surface3d",
                "plot._fullLayout?.scene?._scene?.glplot?.cameraParams && "
                "plot._fullLayout.scene._scene.getCamera()",
            )
        )
        return np.array(list(camera["eye"].values()))

    def pixel_of(self, x, y):
        """By Plotly's own mapping, not the player's."""
        return self.plotly(
            "contour",
            f"""{{ const {{ xaxis, yaxis }} = plot._fullLayout, box = plot.getBoundingClientRect();
                return [box.left + xaxis._offset + xaxis.l2p({x}),
                        box.top + yaxis._offset + yaxis.l2p({y})]; }}""",
        )

    def middle_of(self, view):
        box = self.page.get_by_test_id(view).bounding_box()
        return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])

    def drag(self, start, by, steps=5):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(start[0] + by[0], start[1] + by[1], steps=steps)
        self.page.mouse.up()

    def picture(self, view, **options):
        return Image.open(io.BytesIO(self.page.get_by_test_id(view).screenshot(**options)))

    def ink(self, view, run=0):
        alone = ".dl-pane > :not(.dl-layer) { opacity: 0 }"
        return pixels_of_colour(self.picture(view, style=alone), run_colour(run))

    def upload(self, name, content, within=None):
        (within or self.page).locator("input[type=file]").set_input_files(
            {"name": name, "mimeType": "text/plain", "buffer": content}
        )

    def download(self, name):
        with self.page.expect_download(timeout=240_000) as event:
            self.page.get_by_role("button", name=name).click()
        return event.value.path().read_bytes()
