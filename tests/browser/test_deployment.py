"""The other ways to start the app: `streamlit run`, a wheel, and replicas behind nginx."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import psutil
from playwright.sync_api import expect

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
        [sys.executable, "-c", "import surfaces; print(surfaces.__file__)"], text=True, **options
    ).startswith(str(site))
    with Server(**options) as server:
        tab = visit(f"{server.url}/lessons?lesson=beale")
        expect(tab.page.locator(".stApp")).to_have_css("background-color", "rgb(246, 248, 251)")
        assert listening_on(server) == {"127.0.0.1"}


def test_replicas_behind_nginx_under_a_sub_path(visit, tmp_path):
    nginx, port = require(shutil.which("nginx"), "nginx"), free_port()
    with Server(base="descent") as one, Server(base="descent") as two:
        site = (
            (ROOT / "deploy" / "nginx.conf")
            .read_text()
            .replace("listen 8080", f"listen 127.0.0.1:{port}")
        )
        site = site.replace("lab1:8501", f"127.0.0.1:{one.port}").replace(
            "lab2:8501", f"127.0.0.1:{two.port}"
        )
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
            tab = visit(front.url)
            tab.until(lambda: tab.step > 1)
            for rows in (3, 4):
                tab.field("surface").select_option("upload")
                tab.upload(
                    f"{rows}.csv",
                    ("a,b\n" + "".join(f"{i},{i * i}\n" for i in range(rows))).encode(),
                )
                expect(tab.page.get_by_test_id("samples")).to_contain_text(f"{rows} rows")
                tab.page.get_by_role("button", name="Export").click()
                assert (
                    len(
                        json.loads(tab.download("Paths and parts"))["scenario"]["surface"]["data"][
                            "x"
                        ]
                    )
                    == rows
                )
                tab.page.keyboard.press("Escape")
                if rows == 3:
                    tab.received.clear()
                    next(replica for replica in (one, two) if replica.workers()).kill()
                    tab.until(lambda: sum(map(len, tab.received)) > 200_000, 90)
                    expect(tab.page.get_by_test_id("samples")).to_contain_text("3 rows")
