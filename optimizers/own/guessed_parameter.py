"""A range and a scale for a parameter of which only the default is known."""

import sys

from descent_lab.optimizers.parameters import Kind, Parameter

LARGEST = sys.float_info.max


def guessed_parameter(name: str, default: float) -> Parameter:
    """The guess guides sliders, sweeps and tuning. Every finite value stays valid."""
    kind: Kind
    if 0.5 <= default < 1:
        kind, span = "near_one", (0.0, max(default, 0.9999))
    elif default > 0:
        kind, span = "log", (default / 100 or default, min(default * 100, LARGEST))
    elif default < 0:
        kind, span = "linear", (max(2 * default, -LARGEST), 0.0)
    else:
        kind, span = "linear", (0.0, 1.0)
    return Parameter(name, "", default, -LARGEST, LARGEST, kind=kind, slider=span)
