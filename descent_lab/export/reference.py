"""A card for each optimizer and surface, in Markdown, from their declarations."""

from descent_lab.optimizers import OPTIMIZERS
from descent_lab.optimizers.declaration import Optimizer
from descent_lab.optimizers.parameters import Parameter
from descent_lab.player.mathml import without_parts
from descent_lab.race.stationary import PLURALS
from descent_lab.surfaces.builtin import BUILTINS, Builtin
from descent_lab.surfaces.formula.parser import parse
from descent_lab.surfaces.formula.typeset import derivatives_latex

TABLE_HEAD = "| Parameter | Default | Valid | Meaning |\n|---|---|---|---|\n"


def _display(latex: str) -> str:
    return f"$$\n{latex}\n$$"


def _parameter_row(parameter: Parameter) -> str:
    default = (
        "chosen for the surface" if parameter.default is None else str(parameter.default).lower()
    )
    valid = ", ".join(parameter.choices) or f"{parameter.low:g} to {parameter.high:g}"
    symbol = f" (${parameter.symbol}$)" if parameter.symbol else ""
    return (
        f"| `{parameter.name}`{symbol} | {default} | "
        f"{'true, false' if parameter.kind == 'switch' else valid} | {parameter.help} |"
    )


def optimizer_card(optimizer: Optimizer) -> str:
    equations = r" \\ ".join(map(without_parts, optimizer.equations))
    return "\n\n".join(
        [
            f"## {optimizer.title}",
            f"`{optimizer.name}`. {optimizer.summary}",
            _display(rf"\begin{{gathered}} {equations} \end{{gathered}}"),
            TABLE_HEAD + "\n".join(map(_parameter_row, optimizer.parameters)),
            "- **Parts of a step:** "
            f"{', '.join(f'`{part.name}` ({part.meaning})' for part in optimizer.parts)}.\n"
            f"- **Source:** {optimizer.paper}.\n- **PyTorch:** {optimizer.pytorch}",
        ]
    )


def surface_card(builtin: Builtin) -> str:
    surface, formula = builtin.surface({}), parse(builtin.formula)
    gradient = derivatives_latex(formula)[0]
    facts = [f"**Start:** ({builtin.start[0]:g}, {builtin.start[1]:g})."]
    for kind, plural in PLURALS.items():
        if marks := sorted(
            (round(m.f, 5) + 0, round(m.x, 4) + 0, round(m.y, 4) + 0)
            for m in surface.census.points
            if m.kind == kind
        ):
            places = "; ".join(
                f"f({x:g}, {y:g}) = {f:g}" for f, x, y in marks[: 4 if len(marks) < 8 else 1]
            )
            more = "" if len(marks) <= 4 else f", the lowest of {len(marks)} in view"
            facts.append(
                f"**{(plural if len(marks) > 1 else kind.name).capitalize()}:** {places}{more}."
            )
    rows = [
        f"| `{s.name}` | {s.default:g} | {s.low:g} to {s.high:g} | {s.letter} in the "
        f"formula. {s.help} |"
        for s in builtin.sliders
    ]
    blocks = [
        f"## {builtin.title}",
        f"`{builtin.name}`. {builtin.teaches}",
        _display(surface.latex),
        _display(rf"\nabla f = {gradient}") if gradient and len(gradient) < 260 else "",
        TABLE_HEAD + "\n".join(rows) if rows else "",
        "\n".join(
            f"- {fact}"
            for fact in facts + [f"**Source:** {builtin.source}."] * bool(builtin.source)
        ),
    ]
    return "\n\n".join(filter(None, blocks))


def pages() -> dict[str, str]:
    """The reference pages of docs/, by file name."""
    note = "Generated from the declarations by `make docs`."
    notation = (
        "$p$ is the point, $g$ the gradient there, $H$ the Hessian, and $t$ counts from "
        "1. Sums, averages and velocities start at zero; a card says where other state starts. "
        "Products of vectors without $^\\top$ are per coordinate."
    )
    return {
        "optimizers.md": "\n\n".join(
            ["# Optimizers", f"{note} {notation}", *map(optimizer_card, OPTIMIZERS.values())]
        )
        + "\n",
        "surfaces.md": "\n\n".join(["# Surfaces", note, *map(surface_card, BUILTINS.values())])
        + "\n",
    }
