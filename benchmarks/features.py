"""Each feature through the command, Python and the server, on small and large inputs."""

import asyncio
import json
import random
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import psutil

import descent_lab
from benchmarks.classroom import worst_formulas
from benchmarks.report import duration, medians, report, seconds
from benchmarks.student import CORE, Student, query_of, random_edit
from tests.harness import Server

SMALL = {"surface": "six_hump_camel", "optimizers": CORE[:6]}
LARGE = {"surface": "styblinski_tang", "steps": 10_000, "tolerance": 0, "optimizers": CORE}


def command(*words: Any) -> tuple[float, float]:
    """Seconds, and peak megabytes with any workers."""
    began, peak = time.perf_counter(), 0
    process = psutil.Popen(
        [sys.executable, "-m", "descent_lab", *map(str, words)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    while process.poll() is None:
        try:
            peak = max(
                peak, sum(p.memory_info().rss for p in [process, *process.children(recursive=True)])
            )
        except psutil.Error:
            continue
        time.sleep(0.04)
    assert process.returncode == 0, words
    return time.perf_counter() - began, peak / 1e6


def show_command(name: str, *words: Any) -> float:
    took, peak = command(*words)
    report(f"Command, {name}", f"{duration(took)}, {peak:.0f} MB")
    return took


def saved(path: Path, scenario: dict[str, Any]) -> Path:
    path.write_text(json.dumps(scenario))
    return path


def races(folder: Path) -> None:
    for name, scenario in (("6 x 500 steps", SMALL), ("16 x 10,000 steps", LARGE)):
        path = saved(folder / "race.json", scenario)
        show_command(f"run {name}", "run", path)
        show_command(f"export {name} as HTML", "export", path, folder / "out.html")
        race = descent_lab.run(scenario)
        works = {
            "run": partial(descent_lab.run, scenario),
            "CSV": race.paths_csv,
            "JSON with parts": race.to_json,
            "HTML": descent_lab.run(scenario).to_html,
        }
        report(
            f"Python, {name}",
            ", ".join(f"{kind} {duration(seconds(work))}" for kind, work in works.items()),
        )
    show_command("list", "list")
    show_command("all lessons", "lesson", "all", folder / "site")


def studies(folder: Path) -> None:
    path = saved(folder / "race.json", SMALL)
    for name in ("tune", "sweep", "basins", "ravines", "saddles", "leaderboard"):
        took, _ = command(name, path)
        getattr(descent_lab, name)(SMALL)
        report(
            f"{name}, six methods",
            f"command {duration(took)}, Python "
            f"{duration(seconds(partial(getattr(descent_lab, name), SMALL)))}",
        )
    basins_in_proportion(path)


def basins_in_proportion(path: Path, small: int = 256, large: int = 1024) -> None:
    """Time may grow with the number of starts, and no faster."""
    adam = {"surface": "himmelblau", "optimizers": ["adam"]}
    works = [partial(descent_lab.basins, adam, size) for size in (small, large)]
    cells = [sum(run.steps.size for run in work().maps) for work in works]
    # That started the workers, so both sizes are now timed on the same cores.
    times = medians(*works, rounds=3)
    growth, allowed = times[1] / times[0], cells[1] / cells[0]
    _, peak = command("basins", saved(path, adam), "--size", large)
    name = f"Basins {large}x{large}"
    result = f"{duration(times[1])}, {growth:.1f} times {small}x{small}"
    report(name, result, f"{allowed:g} times", growth <= allowed)
    report(f"{name}, memory", f"{peak:.0f} MB", "1 GB", peak < 1000)


def data(folder: Path) -> None:
    for rows in (10_000, 100_000):
        u, noise = np.random.default_rng(rows).normal(size=(2, rows))
        columns = np.stack([u, np.tanh(u) + 0.3 * noise, u + noise > 0], axis=1)
        np.savetxt(folder / "data.csv", columns, "%.6f", ",", header="u,v,label", comments="")
        for model in ("line", "logistic", "network"):
            surface = {
                "data": "data.csv",
                "model": model,
                "x": "u",
                "y": "label" if model == "logistic" else "v",
            }
            entries = [
                "gd",
                {"name": "gd", "batch_size": 1},
                {"name": "adam", "batch_size": 32},
                "bfgs",
            ]
            show_command(
                f"{model} on {rows:,} rows",
                "run",
                saved(folder / "race.json", {"surface": surface, "optimizers": entries}),
            )


async def server_side() -> None:
    with Server() as server:
        student, chance, memory = (
            Student(server.url, query_of(SMALL | {"optimizers": CORE[6::-1][:6]})),
            random.Random(0),
            [],
        )
        await student.open()
        for _ in range(1500):
            await student.edit(random_edit(chance))
            memory.append(server.megabytes())
        result = ", ".join(f"{memory[n - 1]:.0f} MB after {n:,}" for n in (1, 500, 1000, 1500))
        report("Server memory over changes", result, "350 MB", max(memory) < 350)
        await student.edit({"action": "set", "path": "surface", "value": "formula"})
        times = [
            await student.edit({"action": "set", "path": "surface/formula", "value": text})
            for text in worst_formulas(1)
        ]
        report(
            "The worst formulas",
            f"racing within {duration(max(times[:3]))}, refused within {duration(max(times[3:]))}",
            "refusal in 2 s",
            max(times[3:]) < 2,
        )
        for name, scenario in (
            ("16 x 10,000", LARGE),
            ("32 x 100,000", LARGE | {"steps": 100_000, "optimizers": CORE * 2}),
        ):
            report(
                f"Page, opening {name} steps",
                duration(await Student(server.url, query_of(scenario)).open()),
            )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for measure in (races, studies, data):
            measure(Path(folder))
    asyncio.run(server_side())
