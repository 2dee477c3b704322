import asyncio
from concurrent.futures import ThreadPoolExecutor

import numpy as np

import descent_lab
from descent_lab.optimizers import OPTIMIZERS

SEARCHING = [name for name, method in OPTIMIZERS.items() if "line_search" in method.defaults]


def surface_spec(surface):
    """A built-in's name, a formula, or the full form."""
    if isinstance(surface, dict):
        return surface
    return (
        {"name": surface}
        if surface.replace("_", "").isalpha() and len(surface) > 2
        else {"formula": surface}
    )


def ravine(condition, angle=0):
    return {"name": "ravine", "params": {"condition": condition, "angle": angle}}


def one_run(surface, name, start=None, steps=500, tolerance=1e-8, extras=None, seed=0, **params):
    entry = {"name": name, "params": params, **(extras or {})}
    scenario = {
        "surface": surface_spec(surface),
        "start": start,
        "steps": steps,
        "tolerance": tolerance,
    }
    return descent_lab.run(scenario | {"optimizers": [entry], "seed": seed}).runs[0]


def points(run):
    return np.stack([run.x, run.y], axis=1)


def awaited(coroutine):
    """In a thread of its own, since Playwright keeps a loop running in this one."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()
