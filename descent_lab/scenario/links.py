"""A scenario in an address: its JSON, deflated, in URL-safe base 64, as the parameter `s`."""

import base64
import json
import zlib
from contextlib import suppress

from descent_lab.scenario.errors import ScenarioError
from descent_lab.scenario.model import FittedSurface, Resolved, Scenario
from descent_lab.scenario.sources import parse_scenario

PARAMETER = "s"
LONGEST = 7500
"""Web servers commonly refuse a request line beyond 8 KB."""
LARGEST_UNPACKED = 1_000_000
MOST_LINKED_ROWS = 5000


def packed(content: bytes, longest: int = LONGEST) -> str | None:
    """None when it is too large for a link."""
    if len(content) > LARGEST_UNPACKED:
        return None
    token = base64.urlsafe_b64encode(zlib.compress(content)).decode().rstrip("=")
    return token if len(token) <= longest else None


def unpacked(token: str) -> bytes:
    unpacker, content = zlib.decompressobj(), b""
    with suppress(ValueError, zlib.error):
        content = unpacker.decompress(base64.urlsafe_b64decode(token + "==="), LARGEST_UNPACKED)
    if len(content) == LARGEST_UNPACKED and not unpacker.eof:
        raise ScenarioError(
            "link", f"is damaged: it holds more than {LARGEST_UNPACKED // 10**6} MB."
        )
    if not unpacker.eof:
        raise ScenarioError("link", "is damaged or was cut short. Ask for the whole address again.")
    return content


def encode(scenario: Resolved) -> str | None:
    if (
        isinstance(scenario.surface, FittedSurface)
        and len(scenario.surface.points) > MOST_LINKED_ROWS
    ):
        return None
    return packed(json.dumps(scenario.to_dict(), separators=(",", ":")).encode())


def decode(token: str) -> Scenario:
    return parse_scenario(unpacked(token), "link")


def address(scenario: Resolved, base_url: str) -> str:
    if (token := encode(scenario)) is None:
        raise ScenarioError(
            "scenario", "is too large for a link. Share it as a scenario file instead."
        )
    return f"{base_url.partition('?')[0].rstrip('/')}/?{PARAMETER}={token}"
