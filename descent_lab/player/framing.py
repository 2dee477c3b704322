"""What Python needs of the player's framing, which `views/framing.js` writes as a query."""

from urllib.parse import parse_qsl

from descent_lab.scenario.errors import ScenarioError
from descent_lab.scenario.model import checked_view
from descent_lab.surfaces.view import View


def zoom_in(framing: str) -> View | None:
    """As in the player, a zoom that makes no sense is no zoom."""
    edges = dict(parse_qsl(framing)).get("zoom", "").split(",")
    try:
        return checked_view([float(edge) for edge in edges])
    except (ValueError, ScenarioError):
        return None


def camera_in(framing: str) -> tuple[float, float] | None:
    """The turn and the tilt, in degrees."""
    try:
        turn, tilt, _ = map(float, dict(parse_qsl(framing)).get("camera", "").split(","))
    except ValueError:
        return None
    return (turn, tilt) if abs(turn) <= 360 and 0 <= tilt <= 90 else None


def has_true_heights(framing: str) -> bool:
    return ("trueHeights", "true") in parse_qsl(framing)
