"""The Python API against PyTorch, optax and SciPy."""

from collections.abc import Callable
from functools import partial
from itertools import count, product
from typing import Any

import jax
import optax
import torch
from scipy import optimize

import descent_lab
from benchmarks.report import duration, medians, race_against, report, seconds
from descent_lab import jobs
from descent_lab.api.reports import BasinsReport
from descent_lab.compare.runner import Runner
from descent_lab.scenario.resolve import resolve

LOSSES = {
    "rosenbrock": lambda x, y: (1 - x) ** 2 + 100 * (y - x**2) ** 2,
    "beale": lambda x, y: (
        (1.5 - x + x * y) ** 2 + (2.25 - x + x * y**2) ** 2 + (2.625 - x + x * y**3) ** 2
    ),
    "himmelblau": lambda x, y: (x**2 + y - 11) ** 2 + (x + y**2 - 7) ** 2,
}
OPTAX = {"adam": optax.adam, "momentum": partial(optax.sgd, momentum=0.9), "rmsprop": optax.rmsprop}
# Small enough that few starts blow up, which would end our runs early and not theirs.
RATES = {"adam": 0.01, "momentum": 1e-4, "rmsprop": 0.01}


def torch_adam() -> None:
    p = torch.tensor([-1.2, 1.0], dtype=torch.float64, requires_grad=True)
    optimizer = torch.optim.Adam([p], lr=0.01)
    for _ in range(1000):
        optimizer.zero_grad()
        LOSSES["rosenbrock"](p[0], p[1]).backward()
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
    race_against("1,000 Adam steps", ours, "torch.optim", theirs, 20)
    bfgs = {"surface": "rosenbrock", "tolerance": 1e-5, "optimizers": ["bfgs"]}
    ours, theirs = medians(
        partial(descent_lab.run, bfgs), partial(scipy_bfgs, [-1.2, 1]), rounds=41
    )
    race_against("BFGS on Rosenbrock", ours, "SciPy", theirs, 0.5)


def optax_basins(surface: str, method: str) -> Callable[[Any], Any]:
    """A fresh function, which compiles on its first call. It gives no verdicts."""
    optimizer, gradient = (
        OPTAX[method](RATES[method]),
        jax.grad(lambda p: LOSSES[surface](*p).sum()),
    )

    def step(carry: Any, _: None) -> Any:
        updates, state = optimizer.update(gradient(carry[0]), carry[1])
        return (optax.apply_updates(carry[0], updates), state), None

    return jax.jit(lambda p: jax.lax.scan(step, (p, optimizer.init(p)), length=500)[0][0])


def basin_maps_against_optax() -> None:
    jax.config.update("jax_enable_x64", True)
    jobs.warm_up()
    for surface, method in product(LOSSES, OPTAX):
        scenario = {
            "surface": surface,
            "optimizers": [{"name": method, "params": {"lr": RATES[method]}}],
        }
        result = descent_lab.basins(scenario, 256)
        starts = tuple(axis.ravel() for axis in result.scenario.view.cells(256, 256))
        compiled = optax_basins(surface, method)
        jax.block_until_ready(compiled(starts))
        ours, cold, warm = medians(
            partial(descent_lab.basins, scenario, 256),
            lambda s=surface, m=method, p=starts: jax.block_until_ready(optax_basins(s, m)(p)),
            lambda f=compiled, p=starts: jax.block_until_ready(f(p)),
        )
        result = (
            f"{duration(ours)}, optax {duration(cold)}, {cold / ours:.2f}x; "
            f"without compilation {warm / ours:.2f}x"
        )
        report(f"Basins 256x256, {method} on {surface}", result, "ahead, aim 2x", cold > ours)


def bfgs_from_many_starts() -> None:
    scenario = {"surface": "rosenbrock", "tolerance": 1e-5, "optimizers": ["bfgs"]}
    result = descent_lab.basins(scenario, 100)
    (ours,) = medians(partial(descent_lab.basins, scenario, 100))
    theirs = seconds(
        lambda: [scipy_bfgs(start) for start in zip(result.x.flat, result.y.flat, strict=True)]
    )
    race_against("BFGS from 10,000 starts", ours, "a SciPy loop", theirs, 50)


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
    basin_maps_against_optax()
    bfgs_from_many_starts()
    first_answers()
