"""The Python API against PyTorch and SciPy."""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import count
from multiprocessing import get_context
from typing import Any

import torch
from scipy import optimize

import descent_lab
from benchmarks.report import duration, medians, race_against, report, seconds
from descent_lab import jobs
from descent_lab.api.reports import BasinsReport
from descent_lab.compare.runner import Runner
from descent_lab.scenario.resolve import resolve


def torch_adam() -> None:
    p = torch.tensor([-1.2, 1.0], dtype=torch.float64, requires_grad=True)
    optimizer = torch.optim.Adam([p], lr=0.01)
    for _ in range(1000):
        optimizer.zero_grad()
        ((1 - p[0]) ** 2 + 100 * (p[1] - p[0] ** 2) ** 2).backward()
        optimizer.step()


def scipy_bfgs(start: Any) -> Any:
    return optimize.minimize(optimize.rosen, start, jac=optimize.rosen_der, method="BFGS")


def single_runs() -> None:
    adam = {
        "surface": "rosenbrock",
        "steps": 1000,
        "tolerance": 0,
        "optimizers": [{"name": "adam", "params": {"lr": 0.01}}],
    }
    ours, theirs = medians(partial(descent_lab.run, adam), torch_adam, rounds=9)
    race_against("1,000 Adam steps", ours, "torch.optim", theirs, 45)
    bfgs = {"surface": "rosenbrock", "tolerance": 1e-5, "optimizers": ["bfgs"]}
    ours, theirs = medians(
        partial(descent_lab.run, bfgs), partial(scipy_bfgs, [-1.2, 1]), rounds=41
    )
    race_against("BFGS on Rosenbrock", ours, "SciPy", theirs, 0.5)


def bfgs_from_many_starts() -> None:
    scenario = {"surface": "rosenbrock", "tolerance": 1e-5, "optimizers": ["bfgs"]}
    jobs.warm_up()
    result = descent_lab.basins(scenario, 100)
    (ours,) = medians(partial(descent_lab.basins, scenario, 100))
    starts = list(zip(result.x.flat, result.y.flat, strict=True))
    with ProcessPoolExecutor(jobs.cores(), get_context("spawn")) as pool:
        list(pool.map(scipy_bfgs, starts[:400], chunksize=10))
        theirs = seconds(lambda: list(pool.map(scipy_bfgs, starts, chunksize=100)))
    race_against("BFGS from 10,000 starts", ours, "SciPy on all cores", theirs, 50)


def first_answers() -> None:
    six = ["gd", "momentum", "nesterov", "adagrad", "rmsprop", "adam"]
    fresh = count(50)

    def coarse_map() -> None:
        scenario = resolve(
            descent_lab.Scenario.from_dict({"surface": "himmelblau", "optimizers": six})
        )
        next(
            event
            for event in BasinsReport.computing(scenario, Runner(for_page=True), size=256)
            if not isinstance(event, float)
        ).panels()

    def tuning() -> None:
        descent_lab.tune(
            {"surface": {"name": "rosenbrock", "params": {"b": next(fresh)}}, "optimizers": six}
        )

    coarse, tuned = medians(coarse_map, tuning)
    report("First coarse map of six methods", duration(coarse), "0.5 s", coarse < 0.5)
    report("Tuning six first-order methods", duration(tuned), "1 s", tuned < 1)


def main() -> None:
    single_runs()
    bfgs_from_many_starts()
    first_answers()
