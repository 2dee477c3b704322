"""The races that the page opens on."""

from descent_lab.scenario.model import NamedSurface, Scenario, SurfaceSpec

ONE_RATE = {"beale": 0.006, "saddle": 0.01}
"""These are known for what the methods do at one rate. Chosen rates would even that out."""

FIRST_RACE = Scenario.from_dict(
    {
        "surface": "beale",
        "rates": ONE_RATE["beale"],
        "optimizers": ["gd", "momentum", "rmsprop", "adam", "bfgs"],
    }
)


def opening_rate(surface: SurfaceSpec) -> float | None:
    return ONE_RATE.get(surface.name) if isinstance(surface, NamedSurface) else None
