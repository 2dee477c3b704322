"""A real server on loopback and a real browser, for the tests, the benchmarks and the README."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import suppress
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[1]
PLAYER = "[data-testid=player]"
BROWSERS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
)
FLAGS = [
    "--disable-gpu",
    "--enable-unsafe-swiftshader",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def find_browser():
    return next(
        filter(None, map(shutil.which, filter(None, [os.environ.get("CHROMIUM"), *BROWSERS]))), None
    )


def launch(playwright, *flags):
    return playwright.chromium.launch(executable_path=find_browser(), args=[*FLAGS, *flags])


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def is_worker(process):
    return "pebble_pool_worker" in " ".join(process.cmdline())


class Server:
    """`{port}` in the command stands for the port. By default it is the app."""

    def __init__(self, *command, base="", health="_stcore/health", port=None, **options):
        self.port, self.options = port or free_port(), options
        command = command or (
            sys.executable,
            "-m",
            "descent_lab",
            "--no-browser",
            "--port",
            "{port}",
            "--base-path",
            base,
        )
        self.command = [str(word).replace("{port}", str(self.port)) for word in command]
        self.url = f"http://127.0.0.1:{self.port}/{base}".rstrip("/")
        self.health = f"{self.url}/{health}"

    def __enter__(self):
        self.log = tempfile.TemporaryFile("w+")
        self.start()
        return self

    def __exit__(self, *error):
        self.kill()
        self.log.close()

    def start(self):
        self.process = psutil.Popen(
            self.command, stdout=self.log, stderr=subprocess.STDOUT, **self.options
        )
        deadline = time.monotonic() + 90
        while time.monotonic() < deadline and self.process.poll() is None:
            with suppress(OSError), urllib.request.urlopen(self.health, timeout=2):
                return
            time.sleep(0.05)
        self.kill()
        raise RuntimeError(f"the server did not start:\n{self.output()}")

    def family(self):
        with suppress(psutil.NoSuchProcess):
            return [self.process, *self.process.children(recursive=True)]
        return []

    def workers(self):
        return list(filter(is_worker, self.family()[1:]))

    def megabytes(self):
        """Resident memory of the server and all its workers."""
        total = 0
        for process in self.family():
            with suppress(psutil.NoSuchProcess):
                total += process.memory_info().rss
        return total / 1e6

    def kill(self):
        for process in self.family():
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.process.wait()

    def output(self):
        self.log.seek(0)
        return self.log.read()
