"""How often marks and verdicts are false or undecided, and how long a proof takes."""

import time
from collections import Counter

import numpy as np

from benchmarks.report import duration, report
from descent_lab.surfaces.formula.parser import parse
from descent_lab.surfaces.typed import formula_surface
from tests import known_answers

COPIES = 10
POLYNOMIALS = 300


def _seconds_to_open(formula: str) -> float:
    """The proposed view and its census, with the formula already parsed and compiled."""
    parsed = parse(formula)
    formula_surface(parsed, {})
    began = time.perf_counter()
    _ = formula_surface(parsed, {}).census
    return time.perf_counter() - began


def main() -> None:
    random = np.random.default_rng(2027)
    hard = [known_answers.moved_copy(t, random) for t in known_answers.HARD for _ in range(COPIES)]
    polynomials = [known_answers.random_polynomial(random) for _ in range(POLYNOMIALS)]
    for name, cases in (("moved hard cases", hard), ("random polynomials", polynomials)):
        counts = sum((known_answers.tally(case, random) for case in cases), Counter())
        for what in ("marks", "verdicts"):
            result = ", ".join(
                f"{counts[f'{what} {key}']:,} {key}" for key in ("tried", "false", "undecided")
            )
            report(
                f"{len(cases)} {name}, {what}", result, "none false", not counts[f"{what} false"]
            )
        missed = ", ".join(
            f"{counts[key]} {key}" for key in ("missed", "missed though complete", "out of view")
        )
        report(f"{len(cases)} {name}, points", missed)
        median, worst = np.quantile([_seconds_to_open(case.formula) for case in cases], [0.5, 1])
        report(
            f"{len(cases)} {name}, view and proof",
            f"{duration(median)}, at worst {duration(worst)}",
        )
