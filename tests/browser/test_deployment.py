"""The other ways to start the app: `streamlit run`, a wheel, and replicas behind nginx."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import numpy as np
import psutil
import pytest
from playwright.sync_api import expect

import descent_lab
from tests.browser.driver import require
from tests.harness import ROOT, Server, free_port


def listening_on(server):
    return {c.laddr.ip for c in server.process.net_connections() if c.status == psutil.CONN_LISTEN}


def test_streamlit_run_starts_the_same_app_on_loopback(visit):
    with Server(
        sys.executable,
        "-m",
        "streamlit",
        "run",
        "app.py",
        "--server.port={port}",
        "--server.headless=true",
        cwd=ROOT,
    ) as server:
        expect(visit(server.url).button("Pause")).to_be_visible()
        assert listening_on(server) == {"127.0.0.1"}


def test_the_wheel_holds_the_whole_app_and_its_settings(visit, tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=ROOT,
        check=True,
    )
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site := tmp_path / "site")
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    assert subprocess.check_output(
        [sys.executable, "-c", "from descent_lab import surfaces; print(surfaces.__file__)"],
        text=True,
        **options,
    ).startswith(str(site))
    with Server(**options) as server:
        tab = visit(f"{server.url}/lessons?lesson=beale")
        expect(tab.page.locator(".stApp")).to_have_css("background-color", "rgb(246, 248, 251)")
        assert listening_on(server) == {"127.0.0.1"}


@pytest.fixture
def cluster(tmp_path):
    """nginx with the deployed configuration, and its two replicas."""
    nginx, port = require(shutil.which("nginx"), "nginx"), free_port()
    with Server(base="descent") as one, Server(base="descent") as two:
        site = (ROOT / "deploy" / "nginx.conf").read_text()
        site = site.replace("listen 8080", f"listen 127.0.0.1:{port}")
        for name, replica in (("lab1", one), ("lab2", two)):
            site = site.replace(f"{name}:8501", f"127.0.0.1:{replica.port}")
        folders = "".join(
            f"{kind}_temp_path {tmp_path};"
            for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        (tmp_path / "nginx.conf").write_text(
            "daemon off; master_process off; pid pid; "
            f"events {{}} http {{ access_log off; {folders} {site} }}"
        )
        with Server(
            nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr", base="descent", port=port
        ) as front:
            yield front, (one, two)


def upload_and_download(tab, rows):
    tab.field("surface").select_option("upload")
    tab.upload(f"{rows}.csv", ("a,b\n" + "".join(f"{i},{i * i}\n" for i in range(rows))).encode())
    expect(tab.page.get_by_test_id("samples")).to_contain_text(f"{rows} rows")
    tab.page.get_by_role("button", name="Export").click()
    saved = json.loads(tab.download("Paths and parts"))
    assert len(saved["scenario"]["surface"]["data"]["x"]) == rows
    tab.page.keyboard.press("Escape")


def test_files_arrive_behind_nginx_when_a_replica_dies_and_returns(visit, cluster):
    front, replicas = cluster
    tab = visit(front.url)
    tab.until(lambda: tab.step > 1)
    upload_and_download(tab, 3)

    tab.received.clear()
    own = next(replica for replica in replicas if replica.workers())
    own.kill()
    tab.until(lambda: sum(map(len, tab.received)) > 200_000, 90)
    expect(tab.page.get_by_test_id("samples")).to_contain_text("3 rows")
    upload_and_download(tab, 4)

    own.start()
    upload_and_download(tab, 5)
    assert not own.workers()


def test_a_long_link_opens_through_every_redirect(visit, cluster):
    front, _ = cluster
    x, y = np.random.default_rng(0).normal(size=(2, 235))
    link = descent_lab.link({"surface": {"data": {"x": x, "y": y}}, "optimizers": ["gd"]})
    query = link.partition("?")[2]
    assert len(query) > 6000
    for path in ("/", "/descent", "/descent/", "/descent/compare/"):
        tab = visit(f"http://127.0.0.1:{front.port}{path}?{query}", wait=False)
        tab.until(lambda tab=tab: tab.field("surface").count(), 60)
        expect(tab.field("surface")).to_have_value("upload")
        tab.page.close()
