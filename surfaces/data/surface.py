"""A model's loss on some samples, as a surface."""

from collections.abc import Callable, Iterator
from copy import copy
from functools import cached_property, partial

import numpy as np

from descent_lab.surfaces.allowance import checkpoint
from descent_lab.surfaces.arrays import HUGE, Floats, Integers
from descent_lab.surfaces.data.models import MODELS, as_classes
from descent_lab.surfaces.data.points import Points
from descent_lab.surfaces.errors import SurfaceError
from descent_lab.surfaces.formula.compiler import compile_formula
from descent_lab.surfaces.formula.parser import parse
from descent_lab.surfaces.stationary.census import Kind, Point
from descent_lab.surfaces.surface import Surface
from descent_lab.surfaces.view import View, tidy

Gradient = Callable[[Floats, Floats], tuple[Floats, ...]]

LARGEST_TRIAL_BATCH = 1024


class DataSurface(Surface):
    largest_batch = np.inf
    """Beyond this size, a batch is imitated."""

    def __init__(self, model: str, points: Points, standardise: bool) -> None:
        self.model, self.points = MODELS[model], points
        if not points.x.std() > max(1e-12 * abs(points.x).max(), 1e-30):
            raise SurfaceError("every row has the same x, so no slope can be fitted.")
        self.shift, self.spread = (
            (float(points.x.mean()), float(points.x.std())) if standardise else (0.0, 1.0)
        )
        self.inputs = (points.x - self.shift) / self.spread
        self.targets = as_classes(points.y) if model == "logistic" else points.y
        self.per_sample = compile_formula(parse(self.model.loss))
        with np.errstate(all="ignore"):
            fit = self.model.fit(self.per_sample, self.inputs, self.targets)
        width, height = fit.view.size
        view = View(*map(tidy, fit.view, (width, width, height, height)))
        start = tidy(fit.start[0], width), tidy(fit.start[1], height)
        title, latex, axes = self.model.title, self.model.latex, self.model.axes
        super().__init__(
            fit.prover,
            view,
            start,
            title=title,
            latex=latex,
            cost=self.model.cost(len(points)),
            axes=axes,
        )
        self.fit_prover, self.rough = fit.prover, fit.rough

    def in_own_units(self, x: float, y: float) -> dict[str, float]:
        """The weights as they apply to the raw input, with standardising undone."""
        slope, has_height = x / self.spread, len(self.model.weights) > 2
        intercept = (0.0 if has_height else y) - slope * self.shift
        values = np.clip([slope, intercept + 0.0, y], -HUGE, HUGE).tolist()
        return dict(zip(self.model.weights, values, strict=False))

    @property
    def best(self) -> Point | None:
        """The lowest minimum, in view or not. For a line, that is the least-squares line."""
        minima = (point for point in self.fit_prover.known.points if point.kind == Kind.MINIMUM)
        return min(minima, key=lambda point: (point.f, -point.x), default=None)

    @property
    def is_bottomless(self) -> bool:
        """Whether it is proved to have no minimum anywhere."""
        return self.fit_prover.known.is_complete and not self.best

    def equation(self, fit: dict[str, float]) -> str:
        """Far from x = 0 the two terms nearly cancel, so each needs more digits."""
        digits = 4 + int(np.log10(1 + abs(self.points.x.mean()) / self.points.x.std()))
        line = f"{fit['slope']:.{digits}g} x"
        if intercept := fit["intercept"]:
            line += f" {'+' if intercept > 0 else '-'} {abs(intercept):.{digits}g}"
        return self.model.equation.format(line, **fit).replace("-", "−")

    def predict(self, x: Floats, y: Floats, raw_inputs: Floats) -> Floats:
        """The prediction of each pair of weights at each input, shape (weights, inputs)."""
        bind = compile_formula(parse(self.model.prediction))
        with np.errstate(all="ignore"):
            at_inputs = bind((raw_inputs - self.shift) / self.spread)
            return np.asarray(at_inputs.value(x[:, None], y[:, None]))

    def batches(self, batch_size: int, seed: int) -> Iterator[Integers]:
        """Row numbers, reshuffled each epoch. An epoch's last batch may be short."""
        # RandomState's stream is frozen across NumPy releases, so a saved link keeps its paths.
        random, count = np.random.RandomState([seed, 2]), len(self.points)
        while True:
            order = random.permutation(count)
            for first in range(0, count, batch_size):
                checkpoint()
                yield order[first : first + batch_size]

    def batch_gradients(self, batch_size: int, seed: int) -> Iterator[Gradient]:
        while batch_size >= len(self.points):
            yield self.gradient
        count, drawn = len(self.points), int(min(batch_size, self.largest_batch))
        # The mean of b rows out of n has a variance in proportion to 1/b - 1/n.
        share = np.sqrt((1 / batch_size - 1 / count) / (1 / drawn - 1 / count))
        for rows in self.batches(drawn, seed):
            sampled = partial(
                _mean_gradient, self.per_sample(self.inputs[rows], self.targets[rows]).gradient
            )
            yield sampled if drawn == batch_size else partial(_blend, self.gradient, sampled, share)

    def for_trials(self) -> "DataSurface":
        checkpoint()
        # Both are kept with the surface, so they must be there before it is copied.
        _ = self.scale, self.census
        stand_in = copy(self)
        stand_in.largest_batch, stand_in.gradient = LARGEST_TRIAL_BATCH, self.rough.gradient
        error = self._rough_error
        stand_in.value = lambda x, y: self.rough.value(x, y) - error
        return stand_in

    @cached_property
    def _rough_error(self) -> float:
        """At the bottom, since trials are scored by their height above it."""
        x, y = np.array(self.best[:2]) if self.best else self.view.cells(24, 24)
        lowest = np.argmin(rough := self.rough.value(x, y))
        return float(rough.flat[lowest] - self.value(x.flat[lowest], y.flat[lowest]))


def _blend(
    exact: Gradient, sampled: Gradient, share: float, x: Floats, y: Floats
) -> tuple[Floats, ...]:
    return tuple(a + share * (b - a) for a, b in zip(exact(x, y), sampled(x, y), strict=True))


def _mean_gradient(per_sample: Gradient, x: Floats, y: Floats) -> tuple[Floats, Floats]:
    gx, gy = per_sample(x[:, None], y[:, None]) if type(x) is np.ndarray else per_sample(x, y)
    return gx.sum(axis=-1) / gx.shape[-1], gy.sum(axis=-1) / gy.shape[-1]
