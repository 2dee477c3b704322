"""Basin maps against optax: 256 × 256 starts, 500 steps, float64, on the same cores."""

from functools import partial
from itertools import product
from statistics import geometric_mean

import jax
import jax.numpy as jnp
import numpy as np
import optax

import descent_lab
from benchmarks.report import duration, medians, report, seconds
from descent_lab import jobs

TURN = 2 * np.pi
# Our surface, the same loss for JAX, and a rate at which plain descent is stable.
SURFACES = {
    "rosenbrock": (lambda x, y: (1 - x) ** 2 + 100 * (y - x**2) ** 2, 1e-4),
    "beale": (
        lambda x, y: (
            (1.5 - x + x * y) ** 2 + (2.25 - x + x * y**2) ** 2 + (2.625 - x + x * y**3) ** 2
        ),
        1e-4,
    ),
    "himmelblau": (lambda x, y: (x**2 + y - 11) ** 2 + (x + y**2 - 7) ** 2, 2e-3),
    "rastrigin": (
        lambda x, y: 20 + x**2 + y**2 - 10 * jnp.cos(TURN * x) - 10 * jnp.cos(TURN * y),
        1e-3,
    ),
    "sin(x) cos(y) + (x^2 + y^2)/10": (
        lambda x, y: jnp.sin(x) * jnp.cos(y) + (x**2 + y**2) / 10,
        0.05,
    ),
    "x e^(-x^2-y^2)": (lambda x, y: x * jnp.exp(-(x**2) - y**2), 0.1),
    "ln(1 + x^2 + 3y^2) + tanh(x y)": (
        lambda x, y: jnp.log(1 + x**2 + 3 * y**2) + jnp.tanh(x * y),
        0.02,
    ),
    "x^2 + 3y^2": (lambda x, y: x**2 + 3 * y**2, 0.02),
}
METHODS = {
    "gd": (optax.sgd, None),
    "momentum": (partial(optax.sgd, momentum=0.9), None),
    "nesterov": (partial(optax.sgd, momentum=0.9, nesterov=True), None),
    "adagrad": (partial(optax.adagrad, initial_accumulator_value=0, eps=1e-8), 0.1),
    "rmsprop": (optax.rmsprop, 0.01),
    "adam": (optax.adam, 0.01),
}


def descent(loss, optimizer, unroll=1):
    """It gives the end points alone, and no verdicts."""
    gradient = jax.grad(lambda p: loss(*p).sum())

    def step(carry, _):
        updates, state = optimizer.update(gradient(carry[0]), carry[1])
        return (optax.apply_updates(carry[0], updates), state), None

    return lambda p: jax.lax.scan(step, (p, optimizer.init(p)), length=500, unroll=unroll)[0][0]


def ratios(surface: str, method: str) -> tuple[float, float, float]:
    """Our speed over optax's: once compiled, at its best, and on the first call of each."""
    (loss, stable), (make, rate) = SURFACES[surface], METHODS[method]
    scenario = {
        "surface": surface if surface.isalpha() else {"formula": surface},
        "optimizers": [{"name": method, "params": {"lr": rate or stable}}],
    }
    ours, optimizer = partial(descent_lab.basins, scenario, 256), make(rate or stable)
    our_first, result = seconds(ours), ours()
    whole = jnp.asarray(result.x.ravel()), jnp.asarray(result.y.ravel())
    shared = tuple(axis.reshape(jax.device_count(), -1) for axis in whole)
    peers = [
        lambda function=function, starts=starts: jax.block_until_ready(function(starts))
        for function, starts in (
            (jax.jit(descent(loss, optimizer)), whole),
            (jax.pmap(descent(loss, optimizer)), shared),
            (jax.pmap(descent(loss, optimizer, unroll=4)), shared),
        )
    ]
    their_first, *_ = list(map(seconds, peers))
    warm, *theirs = medians(ours, *peers, rounds=3)
    found = theirs[0] / warm, min(theirs) / warm, their_first / our_first
    words = "{:.2f}x; at its best {:.2f}x; first call {:.2f}x".format(*found)
    report(f"{method} on {surface}", f"{duration(warm)}, optax {duration(theirs[0])}, {words}")
    return found


def main() -> None:
    jax.config.update("jax_enable_x64", True)
    # A device for each core, so that `pmap` can give each its own starts.
    jax.config.update("jax_num_cpu_devices", 1 << jobs.cores().bit_length() - 1)
    compiled, best, first = zip(
        *(ratios(*pair) for pair in product(SURFACES, METHODS)), strict=True
    )
    for name, found, mean, least in (
        ("optax with jit and scan", compiled, 2, 1),
        ("optax at its best, also with pmap and unrolled", best, 0, 0),
        ("first calls", first, 4, 0),
    ):
        middle, behind = geometric_mean(found), sum(ratio < 1 for ratio in found)
        result = f"{middle:.2f}x, from {min(found):.2f}x to {max(found):.2f}x; behind on {behind}"
        target = f"{mean}x" * bool(mean) + f", nowhere below {least}x" * bool(least)
        report(f"Against {name}", result, target, middle >= mean and min(found) >= least)
