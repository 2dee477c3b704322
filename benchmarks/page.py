"""The page in headless Chromium without a GPU, beside the stock baseline."""

import statistics
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
from playwright.sync_api import sync_playwright

import descent_lab
from benchmarks.report import duration, race_against, report, seconds
from descent_lab.optimizers import OPTIMIZERS
from tests.browser.driver import Tab
from tests.harness import ROOT, Server, launch

SIX = {
    "surface": "rosenbrock",
    "optimizers": ["gd", "momentum", "nesterov", "adagrad", "rmsprop", "adam"],
}
SIXTEEN = {
    "surface": "rosenbrock",
    "steps": 10_000,
    "tolerance": 0,
    "optimizers": [*list(OPTIMIZERS)[:15], "steepest_descent"],
}

COUNT_FRAMES = """async () => {
  const player = document.querySelector("[data-testid=player]");
  const button = player.querySelector(".dl-play");
  const [began, times] = [await new Promise(requestAnimationFrame), []];
  button.click();
  do times.push(await new Promise(requestAnimationFrame));
  while (times.length < 3 || button.textContent === "Pause");
  const perSecond = Map.groupBy(times, (time) => Math.floor((time - began) / 1000));
  const counts = [...perSecond.values()].slice(0, -1).map((second) => second.length);
  return [(1000 * times.length) / (times.at(-1) - began), Math.min(...counts)];
}"""
SCRUB = """async () => {
  const slider = document.querySelector(".dl-transport input");
  const began = await new Promise(requestAnimationFrame);
  for (let i = 0; i < 180; i++) {
    slider.value = Math.round(slider.max * (1 - i / 180));
    slider.dispatchEvent(new Event("input"));
    await new Promise(requestAnimationFrame);
  }
  return 180000 / (performance.now() - began);
}"""
# From the next input event until the frame after `shown` changes.
ARM = """(shown) => {
  const read = new Function(`return ${shown}`), before = read();
  window.latency = new Promise((resolve) => {
    const start = async ({ timeStamp }) => {
      while (read() === before) await new Promise(requestAnimationFrame);
      await new Promise(requestAnimationFrame);
      resolve((performance.now() - timeStamp) / 1000);
    };
    for (const type of ["keydown", "pointerup", "change"])
      addEventListener(type, start, { capture: true, once: true });
  });
}"""
STANDINGS = "[...document.querySelectorAll('.dl-standings td')].map((cell) => cell.title).join()"
# From the next key until the basins of the new settings are there, and until they are sharp.
ARM_BASINS = """() => {
  const { dataset } = document.querySelector(".dl-basins");
  window.latency = new Promise((resolve) => {
    const start = async ({ timeStamp }) => {
      const until = async (holds) => {
        while (!holds(Number(dataset.starts))) await new Promise(requestAnimationFrame);
        await new Promise(requestAnimationFrame);
        return (performance.now() - timeStamp) / 1000;
      };
      resolve([await until((n) => n > 0 && n < 60000), await until((n) => n > 60000)]);
    };
    addEventListener("keydown", start, { capture: true, once: true });
  });
}"""


def open_tab(browser: Any, address: str) -> Tab:
    tab = Tab(browser.new_page(viewport={"width": 1366, "height": 768}))
    tab.page.goto(address)
    return tab


def settled(tab: Tab) -> Tab:
    tab.ready().eye()
    tab.page.keyboard.press("End")
    tab.page.wait_for_timeout(2000)
    return tab


def latency(tab: Tab, shown: str, act: Any, rounds: int = 15) -> float:
    times = []
    for i in range(rounds):
        tab.page.evaluate(ARM, shown)
        act(i)
        times.append(tab.page.evaluate("latency"))
        tab.page.wait_for_timeout(250)
    return statistics.median(times)


def baseline(browser: Any) -> tuple[float, float, int]:
    command = (
        sys.executable,
        "-m",
        "streamlit",
        "run",
        Path(__file__).with_name("stock_app.py"),
        "--server.port={port}",
        "--server.headless=true",
    )
    with Server(*command, cwd=ROOT) as server:
        tab = open_tab(browser, server.url)
        tab.page.locator(".updatemenu-button").wait_for()
        tab.page.wait_for_timeout(3000)
        size, slider = sum(map(len, tab.received)), tab.page.get_by_role("slider")
        change = latency(
            tab,
            "document.querySelector('.js-plotly-plot')?._fullLayout?.meta",
            lambda i: slider.press("ArrowRight"),
            5,
        )
        tab.page.evaluate(
            "() => { window.drawn = 0; "
            "document.querySelector('.js-plotly-plot').on('plotly_animatingframe', "
            "() => drawn++); }"
        )
        tab.page.locator(".updatemenu-button").click()
        rate = tab.page.evaluate(
            "async () => { const [t, n] = [performance.now(), drawn]; await new Promise((r) => "
            "setTimeout(r, 6000)); return 1000 * (drawn - n) / (performance.now() - t); }"
        )
        tab.page.close()
        return rate, change, size


def dragging(tab: Tab) -> None:
    tab.player.evaluate(
        "(root) => { window.updates = 0; new MutationObserver(() => updates++).observe(root, "
        "{ attributeFilter: ['data-start'] }); }"
    )
    x, y = tab.pixel_of(*tab.start)
    tab.page.mouse.move(x, y)
    tab.page.mouse.down()
    began = time.perf_counter()
    while (elapsed := time.perf_counter() - began) < 4:
        end = round(x + 40 * np.sin(3 * elapsed)), round(y + 15 * elapsed)
        tab.page.mouse.move(*end)
    rate = tab.page.evaluate("updates") / elapsed
    tab.page.mouse.up()
    lag = seconds(lambda: tab.until(lambda: np.allclose(tab.pixel_of(*tab.start), end, atol=0.1)))
    report(
        "Dragging the start",
        f"{rate:.0f} updates/s, caught up {duration(lag)} after release",
        "30/s",
        rate >= 30,
    )


def playback(tab: Tab, name: str, target: float) -> None:
    mean, worst = tab.page.evaluate(COUNT_FRAMES)
    report(name, f"{mean:.1f} frames/s, {worst} in the worst second", f"{target}", mean >= target)


def changes(tab: Tab, stock_change: float) -> None:
    slider = tab.page.get_by_role("slider", name="rate").last
    tab.received.clear()
    moved = latency(tab, STANDINGS, lambda i: slider.press("PageDown" if i < 5 else "PageUp"), 9)
    result = f"{duration(moved)}, baseline {duration(stock_change)}, {stock_change / moved:.0f}x"
    report("Slider to redrawn paths", result, "50 ms", moved < 0.05)
    report("Sent for a changed optimizer", f"{sum(map(len, tab.received)) / 9000:.0f} KB")
    start = "document.querySelector('[data-testid=player]').dataset.start"
    race_against(
        "Click to redrawn paths",
        latency(
            tab, start, lambda i: tab.page.mouse.click(*tab.pixel_of(0.2 * i - 1.4, 2 - i % 2))
        ),
        "baseline",
        stock_change,
        15,
    )
    dragging(tab)
    names = ["booth", "ackley", "plateau", "six_hump_camel", "long_valley"]
    report(
        "A surface not seen before",
        duration(
            latency(
                tab, STANDINGS, lambda i: tab.field("surface").select_option(f"name:{names[i]}"), 5
            )
        ),
    )
    tab.field("surface").select_option("formula")
    tab.page.wait_for_timeout(1500)
    formulas = [
        "x^4 - 2x^2 + y^2 + x y/3",
        "sin(x) cos(y) + (x^2 + y^2)/9",
        "e^(x/2) + (y - x)^2 - 2x",
        "ln(1 + x^2) + |y - 1|",
        "(x y - 1)^2 + x^2/10",
    ]
    typed = latency(tab, STANDINGS, lambda i: tab.type_into("surface/formula", formulas[i]), 5)
    report("A new formula to its race", duration(typed), "0.5 s", typed < 0.5)


def layers(tab: Tab) -> None:
    tab.button("Basins").click()
    tab.page.get_by_label("Run of the basins").select_option(label="Adam")
    slider, times = tab.page.get_by_role("slider", name="rate").last, []
    for i in range(9):
        tab.until(lambda: tab.layer_starts("basins") > 60_000)
        tab.page.evaluate(ARM_BASINS)
        slider.press("PageDown" if i % 2 else "PageUp")
        times.append(tab.page.evaluate("latency"))
    coarse, sharp = np.median(times, axis=0)
    report("Slider to coarse basins", duration(coarse), "100 ms", coarse < 0.1)
    report("Slider to sharp basins, 65,000 starts", duration(sharp))
    with tab.page.expect_response(lambda response: "/swarm?" in response.url) as answer:
        tab.button("Swarm").click()
    dots = tab.until(lambda: tab.layer_starts("swarm"))
    size = int(answer.value.headers["content-length"])
    report(f"Sent for a swarm of {dots:,}", f"{size / 1000:.0f} KB")
    playback(settled(tab), "Playback with the basins and the swarm", 55)
    rate = tab.page.evaluate(SCRUB)
    report("Scrubbing backwards with those", f"{rate:.1f} frames/s", "55", rate >= 55)


def main() -> None:
    with sync_playwright() as playwright, launch(playwright) as browser:
        stock_rate, stock_change, stock_size = baseline(browser)
        report("Baseline", f"{stock_rate:.1f} frames/s, {stock_size / 1e6:.1f} MB")
        began = time.perf_counter()
        with Server() as server:
            report("Server start", duration(time.perf_counter() - began))
            began = time.perf_counter()
            tab = open_tab(browser, descent_lab.link(SIX, server.url)).ready()
            first_paint, size = time.perf_counter() - began, sum(map(len, tab.received))
            reload = seconds(lambda: (tab.page.reload(), tab.ready()))
            report(
                "First paint, with an empty cache", duration(first_paint), "2 s", first_paint < 2
            )
            report("First paint on a reload", duration(reload), "1 s", reload < 1)
            report("Race data on first load", f"{size / 1000:.0f} KB", "400 KB", size < 400_000)
            playback(settled(tab), "Playback, 6 runs of 500 steps", 55)
            tab.button("Adam").click()
            tab.page.wait_for_timeout(1000)
            rate = tab.page.evaluate(SCRUB)
            report(
                "Scrubbing backwards with the inspector", f"{rate:.1f} frames/s", "55", rate >= 55
            )
            tab.button("Race").click()
            changes(settled(tab), stock_change)
            tab.page.close()
            layers(tab := settled(open_tab(browser, descent_lab.link(SIX, server.url))))
            tab.page.close()
            playback(
                tab := settled(open_tab(browser, descent_lab.link(SIXTEEN, server.url))),
                "Playback, 16 runs of 10,000 steps",
                30,
            )
            rate = tab.page.evaluate(SCRUB)
            report("Scrubbing backwards through those", f"{rate:.1f} frames/s", "55", rate >= 55)
            tab.page.close()
            tab = settled(open_tab(browser, descent_lab.link(SIX, server.url)))
            tab.button("Record").click()
            for name in ("Picture (PNG)", "Video (MP4)", "Looping GIF"):
                began, size = time.perf_counter(), len(tab.download(name))
                taken, target = time.perf_counter() - began, "10 s" * ("MP4" in name)
                result = f"{duration(taken)}, {size / 1e6:.1f} MB"
                report(f"{name} of a 12 s race", result, target, taken < 10)
            tab.page.close()
        tab = Tab(browser.new_page(viewport={"width": 1366, "height": 768}))
        tab.page.set_content((content := descent_lab.run(SIX).to_html()).decode())
        report("Offline page", f"{len(content) / 1e6:.1f} MB", "7 MB", len(content) < 7e6)
        playback(settled(tab), "Offline playback", 55)
