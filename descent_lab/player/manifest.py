"""The small, always fresh description of a race that names its parts."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from descent_lab.figures import curves
from descent_lab.figures.looks import looks_of
from descent_lab.figures.style import PART_COLOURS, THEMES, template
from descent_lab.player.packing import pack
from descent_lab.player.parts import Part, contour_part, scene_part
from descent_lab.player.points import points_part
from descent_lab.player.probe import probe_part
from descent_lab.race.rates import rates_in_force
from descent_lab.race.run import labels_of, rank
from descent_lab.scenario.automatic import reopened
from descent_lab.scenario.model import Resolved, Scenario
from descent_lab.surfaces.view import View

POINTS_PER_RACE = 400_004


def most_points(scenario: Resolved) -> int:
    """Beyond this many, a run's later steps are drawn thinned. Results and exports never are."""
    return min(POINTS_PER_RACE // len(scenario.optimizers), scenario.steps + 1)


@cache
def theme_part() -> Part:
    themes = {
        name: theme._asdict() | {"template": template(name), "parts": PART_COLOURS[name]}
        for name, theme in THEMES.items()
    }
    return Part(pack(themes), {})


def scenery_keys(
    scenario: Resolved,
    key_of: Callable[..., str],
    probes: list[tuple[float, float]],
    zoom: View | None = None,
    is_listing: bool = True,
) -> dict[str, Any]:
    """The parts that no run changes. `key_of` gets each one's maker and its arguments."""
    spec, view = scenario.surface, scenario.view
    return {
        "theme": key_of(theme_part),
        "scene": key_of(scene_part, spec, view),
        "contour": key_of(contour_part, spec, zoom or view, zoom is not None),
        "probe": key_of(probe_part, spec, probes) if probes else None,
        "points": key_of(points_part, spec, view) if is_listing else None,
    }


def race_manifest(
    scenario: Resolved, keys: Sequence[str], parts: Sequence[Part], source: Scenario | None = None
) -> dict[str, Any]:
    """`source` is what the scenario was resolved from, if that is at hand."""
    facts = [part.facts for part in parts]
    order = sorted(range(len(facts)), key=lambda i: rank(facts[i]["standing"]))
    steps = max(fact["standing"]["steps"] for fact in facts)
    ids, labels, looks = scenario.ids, labels_of(scenario), looks_of(scenario)
    runs = [
        fact["standing"]
        | looks[i]._asdict()
        | {"id": ids[i], "part": keys[i], "label": labels[i], "place": order.index(i)}
        for i, fact in enumerate(facts)
    ]
    return {
        "start": scenario.start,
        "steps": steps,
        "target": scenario.target,
        "rates": rates_in_force(source or reopened(scenario), labels),
        "runs": runs,
        "axes": curves.race_axes(facts),
    }
