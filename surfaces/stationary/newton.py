"""Newton's step in the plane, in any arithmetic."""

from typing import TypeVar

from descent_lab.surfaces.arrays import Floats

Number = TypeVar("Number", Floats, float)


def newton_step(
    gx: Number, gy: Number, xx: Number, xy: Number, yy: Number
) -> tuple[Number, Number]:
    determinant = xx * yy - xy * xy
    return (xy * gy - yy * gx) / determinant, (xy * gx - xx * gy) / determinant
