"""A visitor without a browser: it speaks Streamlit's WebSocket protocol as the page does."""

import asyncio
import json
import random
import secrets
import struct
import time
import urllib.request
from typing import Any

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

import descent_lab
from descent_lab.surfaces.builtin import BUILTINS

CORE = [
    "gd",
    "momentum",
    "nesterov",
    "adagrad",
    "adadelta",
    "rmsprop",
    "adam",
    "adamax",
    "nadam",
    "steepest_descent",
    "newton",
    "damped_newton",
    "dfp",
    "bfgs",
    "broyden",
    "lbfgs",
]
PATIENCE_SECONDS = 180
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def random_scenario(chance: random.Random) -> dict[str, Any]:
    surface = chance.choice(list(BUILTINS))
    return {
        "surface": surface,
        "start": random_start(chance),
        "optimizers": ["adam", *chance.sample(CORE, 5)],
    }


def random_start(chance: random.Random) -> list[float]:
    return [chance.uniform(-1.4, 1.4), chance.uniform(-1, 1.4)]


def random_edit(chance: random.Random) -> dict[str, Any]:
    """Mostly a rate or the start; one time in ten, another surface."""
    choices = [
        ("optimizers/0/params/lr", 10 ** chance.uniform(-3, -0.5)),
        ("start", random_start(chance)),
        ("surface", f"name:{chance.choice(list(BUILTINS))}"),
    ]
    path, value = chance.choices(choices, (5, 4, 1))[0]
    return {"action": "set", "path": path, "value": value}


def query_of(scenario: dict[str, Any]) -> str:
    return descent_lab.link(scenario).partition("?")[2]


def fetch(address: str, body: Any = None, headers: Any = None, method: str | None = None) -> bytes:
    request = urllib.request.Request(address, body, headers or {}, method=method)
    with _DIRECT.open(request, timeout=PATIENCE_SECONDS + 70) as response:
        return bytes(response.read())


def _token_headers(url: str) -> dict[str, str]:
    """Streamlit takes an upload only with the token that its health check hands out."""
    with _DIRECT.open(f"{url}/_stcore/health", timeout=PATIENCE_SECONDS) as response:
        cookies = [line.partition(";")[0] for line in response.headers.get_all("Set-Cookie")]
    cookie = next(cookie for cookie in cookies if "xsrf" in cookie)
    return {"Cookie": cookie, "X-Xsrftoken": cookie.partition("=")[2]}


class Student:
    def __init__(self, url: str, query: str, page: str = "") -> None:
        self.url, self.query, self.page = url, query, page
        self.widget_ids: dict[str, str] = {}
        self.shown: dict[str, Any] = {}
        self.errors: list[str] = []
        self.files: dict[str, str] = {}
        self.session = ""
        self.states: dict[str, tuple[str, Any]] = {}

    async def open(self) -> float:
        began = time.perf_counter()
        address = self.url.replace("http", "ws", 1) + "/_stcore/stream"
        self.socket = await connect(
            address,
            subprotocols=["streamlit"],
            max_size=None,
            compression=None,
            ping_interval=None,
            proxy=None,
        )
        await self.rerun()
        return time.perf_counter() - began

    async def edit(self, edit: dict[str, Any]) -> float:
        message = {"id": secrets.token_hex(6), "edits": [edit]}
        self.states[self.widget_ids["form"]] = "json_value", json.dumps({"sent": message})
        took = await self.rerun()
        if self.shown["form"]["answers"] != message["id"]:
            self.errors.append("an edit went unanswered")
        return took

    async def choose(self, label: str, option: str) -> float:
        self.states[self.widget_ids[label]] = "string_value", option
        return await self.rerun()

    async def open_menu(self, label: str) -> None:
        self.states[self.widget_ids[label]] = "bool_value", True
        await self.rerun()

    async def download(self, name: str) -> bytes:
        return await asyncio.to_thread(fetch, self.files[name])

    async def upload(self, key: str, name: str, content: bytes) -> float:
        """To the file uploader that has this key."""
        file_id, boundary = secrets.token_hex(8), secrets.token_hex(16)
        head = f'--{boundary}\r\nContent-Disposition: form-data; name="file"; filename="{name}"'
        body = f"{head}\r\n\r\n".encode() + content + f"\r\n--{boundary}--\r\n".encode()
        headers = {"Content-Type": f"multipart/form-data; boundary={boundary}"}
        address = f"{self.url}/_stcore/upload_file/{self.session}/{file_id}"
        headers |= await asyncio.to_thread(_token_headers, self.url)
        await asyncio.to_thread(fetch, address, body, headers, "PUT")
        info = {"name": name, "size": len(content), "file_id": file_id}
        self.states[self.widget_ids[key]] = (
            "file_uploader_state_value",
            {"uploaded_file_info": [info]},
        )
        return await self.rerun()

    async def rerun(self) -> float:
        began, request = time.perf_counter(), BackMsg()
        request.rerun_script.query_string, request.rerun_script.page_name = self.query, self.page
        for widget, (kind, value) in self.states.items():
            request.rerun_script.widget_states.widgets.add(id=widget, **{kind: value})
        await self.socket.send(request.SerializeToString())
        async with asyncio.timeout(PATIENCE_SECONDS):
            while not self._read(ForwardMsg.FromString(await self.socket.recv())):
                pass
        return time.perf_counter() - began

    def _read(self, message: Any) -> bool:
        """Whether the run is over."""
        element = message.delta.new_element
        if element.bidi_component.component_name == "descent_lab_download":
            offer = json.loads(element.bidi_component.json)
            self.files[offer["name"]] = f"{self.url}/{offer['address']}"
        elif element.HasField("bidi_component"):
            packed = element.bidi_component.bytes
            header = json.loads(packed[8 : 8 + struct.unpack_from("<I", packed)[0]])
            self.widget_ids[header["widget"]], self.shown[header["widget"]] = (
                element.bidi_component.id,
                header,
            )
            if header["widget"] == "player" and header["content"]["error"]:
                self.errors.append(header["content"]["error"])
        elif element.HasField("file_uploader"):
            self.widget_ids[element.file_uploader.id.rpartition("-")[2]] = element.file_uploader.id
        elif message.delta.add_block.HasField("popover"):
            popover = message.delta.add_block.popover
            self.widget_ids[popover.label] = popover.id
        elif message.HasField("new_session"):
            self.session = message.new_session.initialize.session_id
        elif element.HasField("selectbox"):
            self.widget_ids[element.selectbox.label] = element.selectbox.id
        elif element.HasField("exception"):
            self.errors.append(element.exception.message)
        elif element.HasField("html") and 'role="alert"' in element.html.body:
            self.errors.append(element.html.body)
        return (
            message.HasField("script_finished")
            and message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY
        )
