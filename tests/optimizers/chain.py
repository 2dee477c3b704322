"""A curved valley in any number of dimensions, with its only minimum at (1, ..., 1)."""

from itertools import pairwise

import numpy as np

from descent_lab.optimizers import OPTIMIZERS
from descent_lab.optimizers.engine.path import trace
from descent_lab.optimizers.problem import Problem
from descent_lab.optimizers.task import PLAIN, Task
from descent_lab.surfaces.surface import Scale


def loss(*p):
    """In plain arithmetic, so that PyTorch and JAX can differentiate it."""
    pulls = sum((i + 2) / 2 * (x - 1) * (x - 1) + (x - 1) ** 4 / 4 for i, x in enumerate(p))
    return pulls + sum((y - x * x) * (y - x * x) for x, y in pairwise(p))


def start(n):
    return np.cos(np.arange(2.0, n + 2)).tolist()


class Chain(Problem):
    def __init__(self, n, is_elementwise=True):
        self.scale = Scale((0.0,) * n, (4.0,) * n, 10.0, 0.0, 10.0)
        self.is_elementwise = is_elementwise

    def value_and_gradient(self, p):
        g = [(i + 2) * (x - 1) + (x - 1) * (x - 1) * (x - 1) for i, x in enumerate(p)]
        f = sum((x - 1) * (x - 1) * ((i + 2) / 2 + (x - 1) * (x - 1) / 4) for i, x in enumerate(p))
        for i in range(len(p) - 1):
            gap = p[i + 1] - p[i] * p[i]
            f, g[i], g[i + 1] = f + gap * gap, g[i] - 4 * gap * p[i], g[i + 1] + 2 * gap
        return f, np.array(g)

    def hessian(self, p):
        H = np.zeros((len(p), *p.shape))
        for i, x in enumerate(p):
            H[i, i] += i + 2 + 3 * (x - 1) * (x - 1)
            if i + 1 < len(p):
                H[i, i] += 12 * x * x - 4 * p[i + 1]
                H[i + 1, i + 1] += 2
                H[i, i + 1] = H[i + 1, i] = -4 * x
        return H


def task(n, name, steps=40, conditions=PLAIN, is_elementwise=True, **params):
    method = OPTIMIZERS[name]
    return Task(method, Chain(n, is_elementwise), method.defaults | params, steps, 0, conditions)


def path(n, name, steps=40, **params):
    return trace(task(n, name, steps, **params), start(n)).points
