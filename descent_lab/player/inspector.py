"""Why each step was taken: the method's own notes, laid out for drawing. Row k is step k + 1."""

import re
from typing import Any

import numpy as np

from descent_lab.optimizers.algebra import dot, is_singular, solve, spectrum
from descent_lab.optimizers.arrays import Floats
from descent_lab.optimizers.declaration import Term
from descent_lab.optimizers.engine.line_search import SUFFICIENT_DECREASE
from descent_lab.player.mathml import mathml
from descent_lab.player.packing import pack
from descent_lab.player.parts import Part
from descent_lab.race.run import Run
from descent_lab.scenario.resolve import surface_of

SLICE_POINTS = 41


@np.errstate(all="ignore")
def inspector_part(run: Run) -> Part:
    optimizer, notes = run.entry.optimizer, run.notes
    here = run.path[:-1].T
    rows = [_row(Term("p", "p", "point"), here.T), _row(Term("f", "f", "loss"), run.f[:-1])]
    if run.entry.schedule:
        rows.append(_row(Term("lr", r"\eta", "scheduled rate"), np.asarray(run.rates)))
    if any(re.search(r"(?<![a-z\\])t(?![a-z])", equation) for equation in optimizer.equations):
        rows.append(_row(Term("t", "t", "step number"), np.arange(1.0, run.steps + 1)))
    rows += _readouts(run, here)
    content: dict[str, Any] = {
        "summary": optimizer.summary,
        "equations": [mathml(equation) for equation in optimizer.equations],
        "constants": [
            {"symbol": mathml(parameter.symbol), "value": run.entry.params[parameter.name]}
            for parameter in optimizer.parameters
            if parameter.symbol not in ("", *(term.symbol for term in optimizer.readouts))
            and not (parameter.name == "lr" and run.entry.schedule)
        ],
        "steps": run.steps,
        "parts": [notes[part.name] for part in optimizer.parts],
        "partNames": [part.meaning for part in optimizer.parts],
        "measuredAt": notes.get("measured_at"),
        "simplex": notes.get("simplex"),
        "radius": notes.get("radius"),
        "rates": notes.get("rate"),
        "variables": surface_of(run.scenario.surface).axes,
        "biasCorrection": run.entry.params.get("bias_correction"),
    }
    if "alternative" in notes:
        name = optimizer.alternative
        if content["biasCorrection"] is not None:
            name = (
                "without bias correction" if content["biasCorrection"] else "with bias correction"
            )
        content["alternative"] = {"name": name, "moves": notes["alternative"]}
    if "model" in notes:
        g, model = notes["g"].T, np.moveaxis(notes["model"], 0, -1)
        hessian = run.task.problem.hessian(here)
        content["model"] = _conics(model, g)
        if optimizer.needs_hessian:
            rows.append(_row(Term("", "H", "curvature (Hessian)"), np.moveaxis(hessian, -1, 0)))
        rows.append(_eigenvalues(r"\lambda(H)", "true curvatures", hessian))
        if not np.array_equal(model, hessian, equal_nan=True):
            content["truth"] = _conics(hessian, g)
            rows.append(_eigenvalues(r"\lambda", "model's curvatures", model))
    if "trials" in notes:
        content["search"] = _slices(run, here)
    rows += [_row(part, notes[part.name], i) for i, part in enumerate(optimizer.parts)]
    if len(optimizer.parts) > 1:
        rows.append(_row(Term("", r"\Delta p", "the step"), np.diff(run.path, axis=0)))
    return Part(pack(content | {"rows": rows}), {})


def _row(term: Term, values: Floats, part: int | None = None) -> dict[str, Any]:
    return {
        "symbol": mathml(term.symbol),
        "meaning": term.meaning,
        "values": np.asarray(values),
        "part": part,
    }


def _readouts(run: Run, here: Floats) -> list[dict[str, Any]]:
    """Where the method is not given the true gradient, that stands above the one that it gets."""
    entry, notes, rows = run.entry, run.notes, []
    changes = {"sampled": entry.batch_size, "noisy": entry.noise, "clipped": entry.clip}
    altered = ", ".join(word for word, setting in changes.items() if setting)
    for term in (term for term in entry.optimizer.readouts if term.name in notes):
        if term.name == "g" and altered:
            looks_ahead = not entry.optimizer.rule.asks_for("g") and "measured_at" in notes
            truth = run.task.problem.gradient(notes["measured_at"].T if looks_ahead else here)
            rows.append(_row(Term("", r"\nabla f", "true gradient"), truth.T))
            term = term._replace(meaning=f"{altered} gradient")
        rows.append(_row(term, notes[term.name]))
    return rows


def _eigenvalues(symbol: str, meaning: str, matrix: Floats) -> dict[str, Any]:
    return _row(Term("", symbol, meaning), spectrum(matrix).values[::-1].T) | {"isList": True}


def _conics(matrix: Floats, g: Floats) -> dict[str, Any]:
    """The quadratic's level sets are `centre` + size·(a cos + b sin), or cosh and sinh if `open`.

    `centre` is relative to the point, and the level set of size `through` passes through it.
    """
    (low, high), (low_axis, high_axis) = spectrum(matrix)
    centre = np.where(is_singular(matrix), np.nan, -solve(matrix, g))
    return {
        "centre": centre.T,
        "a": (high_axis / np.sqrt(abs(high))).T,
        "b": (low_axis / np.sqrt(abs(low))).T,
        "through": np.sqrt(abs(dot(g, centre))),
        "open": (low < 0) & (high > 0),
    }


def _slices(run: Run, here: Floats) -> dict[str, Any]:
    """The change in loss along each step's direction, and where each condition holds on it."""
    notes, problem = run.notes, run.task.problem
    alpha, direction, f = notes["alpha"], notes["direction"].T, run.f[:-1, None]
    slope = dot(notes["g"].T, direction)[:, None]
    reach = 2.2 * alpha
    rates = reach[:, None] * np.linspace(0, 1, SLICE_POINTS)
    along, g = problem.value_and_gradient(here[..., None] + rates * direction[..., None])
    armijo = along <= f + SUFFICIENT_DECREASE * rates * slope
    flattened = abs(dot(g, direction[..., None])) <= -notes["c2"][:, None] * slope
    trials = [
        (rate, loss - start)
        for step, start in zip(notes["trials"], run.f, strict=False)
        for rate, loss in step
    ]
    return {
        "alpha": alpha,
        "reach": reach,
        "change": along - f,
        "gain": np.diff(run.f),
        "tangentEnd": slope[:, 0] * reach,
        "armijoEnd": SUFFICIENT_DECREASE * slope[:, 0] * reach,
        "holds": armijo.astype(np.uint8) + (armijo & flattened),
        "direction": direction.T,
        "trials": np.array(trials, dtype=float).reshape(-1, 2),
        "firstTrial": np.cumsum([0, *map(len, notes["trials"])]).astype(np.uint32),
    }
