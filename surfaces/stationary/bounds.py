"""What interval arithmetic proves about a formula on a set of boxes."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from descent_lab.surfaces.arrays import EPSILON, Flags, Floats, Integers, Kinds
from descent_lab.surfaces.stationary.census import Kind
from descent_lab.surfaces.stationary.interval import Arithmetic, Interval
from descent_lab.surfaces.stationary.precise import Precise, mp
from descent_lab.surfaces.stationary.tape import GRADIENT, HESSIAN

KINKS_APART = 3
"""So many kinks in one box are looked at side by side."""
VANISHED = 1e-280
"""A slope below this may have underflowed."""
SLACK = 1 + 64 * EPSILON
"""Covers the rounding of the few plain operations that combine enclosures."""


class Boxes(NamedTuple):
    """Each field has shape (2, boxes)."""

    centre: Floats
    radius: Floats

    @classmethod
    def around(cls, centre: ArrayLike, radius: ArrayLike) -> "Boxes":
        middle, half = np.asarray(centre, dtype=float).reshape(2, -1), np.asarray(radius)
        return cls(
            middle, np.broadcast_to(half.reshape(2, -1) if half.ndim else half, middle.shape)
        )

    @property
    def number(self) -> int:
        return int(self.centre.shape[1])

    def only(self, which: Flags | Integers | slice) -> "Boxes":
        return Boxes(self.centre[:, which], self.radius[:, which])


class Findings(NamedTuple):
    """One entry for each box."""

    uphill: Floats
    """Shape (2, boxes): a direction in which f rises throughout the box, or zeros."""
    in_hole: Flags
    kind: Kinds
    """Of the box's one stationary point, where it provably has exactly one; otherwise 0."""
    is_blank: Flags
    """The slopes underflow or overflow all over the box, so that splitting it cannot help."""

    @property
    def is_empty(self) -> Flags:
        return np.asarray(self.uphill.any(axis=0) | self.in_hole)


def _enclosed(number: Any) -> Interval:
    nearest = float(number)
    if mp.mpf(nearest) == number:
        return Interval.between(nearest, nearest)
    return Interval.between(np.nextafter(nearest, -np.inf), np.nextafter(nearest, np.inf))


class Bounds:
    def __init__(self, precise: Precise) -> None:
        self.tape = precise.tape
        self.constants = [c if c is None else _enclosed(c).ends for c in precise.constants]

    @np.errstate(all="ignore")
    def enclose(
        self, boxes: Boxes, count: int, arithmetic: Arithmetic | None = None
    ) -> tuple[list[Interval], Arithmetic]:
        """f and its derivatives, and the notes of the evaluation."""
        arithmetic = arithmetic or Arithmetic()
        radius = boxes.radius + (boxes.radius > 0) * 2 * EPSILON * (
            abs(boxes.centre) + boxes.radius
        )
        x, y = map(Interval.between, boxes.centre - radius, boxes.centre + radius)
        constants = [ends if ends is None else Interval(ends) for ends in self.constants]
        outputs = self.tape.run(arithmetic, constants, x, y, count)
        return [Interval(np.broadcast_to(o.ends, (2, boxes.number))) for o in outputs], arithmetic

    @np.errstate(all="ignore")
    def examine(self, boxes: Boxes) -> Findings:
        count = boxes.number
        with_centres = Boxes(np.tile(boxes.centre, 2), np.hstack([boxes.radius, 0 * boxes.radius]))
        (_, *derivatives), notes = self.enclose(with_centres, HESSIAN)
        in_hole = np.broadcast_to(notes.in_hole, 2 * count)[:count]
        at_edge = np.broadcast_to(notes.at_edge, 2 * count)[:count]
        kinks = np.broadcast_to(notes.kinks, 2 * count)[:count]
        gx, gy, *hessian = (derivative[:count] for derivative in derivatives)
        at_centre = derivatives[0][count:], derivatives[1][count:]

        uphill = np.array([(g.low > VANISHED) * 1.0 - (g.high < -VANISHED) for g in (gx, gy)])
        uphill[1, uphill[0] != 0] = 0
        is_open = ~uphill.any(axis=0) & ~in_hole
        kind = np.zeros(count, np.int8)
        if (smooth := np.flatnonzero(is_open & ~at_edge & (kinks == 0))).size:
            uphill[:, smooth], kind[smooth] = _by_mean_value(
                [g[smooth] for g in at_centre],
                [h[smooth] for h in hessian],
                boxes.radius[:, smooth],
            )
        if (kinked := np.flatnonzero(is_open & (kinks > 0))).size:
            uphill[:, kinked] = self._across_kinks(boxes.only(kinked), int(kinks[kinked].max()))
        is_blank = np.maximum(gx.largest, gy.largest) < VANISHED * 1e10
        return Findings(uphill, in_hole, kind, is_blank)

    def _across_kinks(self, boxes: Boxes, kinks: int) -> Floats:
        """A direction that is uphill on every side of the kinks in each box."""
        kinks = min(kinks, KINKS_APART)
        copies = Boxes(*(np.tile(field, 2**kinks) for field in boxes))
        sides = np.repeat(np.arange(2**kinks), boxes.number)
        (_, gx, gy), _ = self.enclose(copies, GRADIENT, Arithmetic(sides, kinks))
        corners = [(x, y) for x in (gx.low, gx.high) for y in (gy.low, gy.high)]
        return common_uphill(np.array(corners).swapaxes(0, 1).reshape(2, -1, boxes.number))


def common_uphill(gradients: Floats) -> Floats:
    """For gradients of shape (2, several, boxes): a direction within 90° of all, or zeros."""
    angles = np.sort(np.arctan2(gradients[1], gradients[0]), axis=0)
    gaps = np.diff(angles, axis=0, append=angles[:1] + 2 * np.pi)
    widest = gaps.argmax(axis=0)[None]
    away = np.take_along_axis(angles + gaps / 2, widest, axis=0)[0]
    is_clear = (gaps.max(axis=0) > np.pi * SLACK) & (abs(gradients).max(axis=0) > VANISHED).all(0)
    return np.where(is_clear, [-np.cos(away), -np.sin(away)], 0.0)


def _by_mean_value(
    gradient: list[Interval], hessian: list[Interval], radius: Floats
) -> tuple[Floats, Kinds]:
    """Krawczyk's test, from the gradient at each centre and the Hessian over each box.

    Along a row of the adjugate, the slope changes with one coordinate only, to first order. So it
    keeps its sign even in a narrow valley, where neither f_x nor f_y does.
    """
    g, g_error = _middle_and_radius(gradient)
    (xx, xy, yy), (xx_error, xy_error, yy_error) = _middle_and_radius(hessian)
    matrix = np.array([[xx, xy], [xy, yy]])
    error = np.array([[xx_error, xy_error], [xy_error, yy_error]])
    one, zero = np.ones_like(xx), np.zeros_like(xx)
    rows = np.array([[yy, -xy], [-xy, xx], [one, zero], [zero, one]])
    rows /= abs(rows).max(axis=1, keepdims=True)

    slope, doubt = (rows * g).sum(axis=1), (abs(rows) * g_error).sum(axis=1)
    change = np.einsum("rin,ijn->rjn", rows, matrix)
    doubt += np.einsum("rin,in->rn", abs(rows), (error * radius).sum(axis=1))
    swing = abs(change) * radius
    keeps_sign = abs(slope) > SLACK * (doubt + swing.sum(axis=1)) + VANISHED
    best = keeps_sign.argmax(axis=0)[None, None]
    uphill = np.take_along_axis(rows * np.sign(slope)[:, None], best, axis=0)[0]

    own, other = swing[[0, 1], [0, 1]], swing[[0, 1], [1, 0]]
    has_one = (own > SLACK * (abs(slope[:2]) + doubt[:2] + other) + VANISHED).all(axis=0)
    # The test also proves every matrix in the enclosure regular, so the middle one has their kind.
    is_definite = change[0, 0] > 0
    kind = np.where(is_definite, np.where(xx > 0, Kind.MINIMUM, Kind.MAXIMUM), Kind.SADDLE)
    return np.where(keeps_sign.any(axis=0), uphill, 0.0), np.where(has_one, kind, Kind.NONE)


def _middle_and_radius(intervals: list[Interval]) -> tuple[Floats, Floats]:
    """The radius also covers the rounding of short sums of products with the middle."""
    middle = np.array([interval.middle for interval in intervals])
    return middle, np.array([u.width / 2 for u in intervals]) * SLACK + 4 * EPSILON * abs(middle)
