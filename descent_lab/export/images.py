"""A figure as an SVG, PDF or PNG file, by Plotly's own export."""

from typing import TYPE_CHECKING

from descent_lab.scenario.errors import ScenarioError

if TYPE_CHECKING:
    import plotly.graph_objects as go

SCALES = {"svg": 1, "pdf": 1, "png": 4}
OTHERWISE = "The app's Export menu makes SVG and PDF figures without it."


def image(figure: "go.Figure", kind: str) -> bytes:
    try:
        import kaleido
        from kaleido.errors import BrowserClosedError, BrowserFailedError, ChromeNotFoundError
    except ImportError:
        advice = 'In the folder of Descent Lab, run: pip install ".[figures]".'
        raise ScenarioError("figure", f"needs Kaleido. {advice} {OTHERWISE}") from None
    layout = figure.layout
    options = {"format": kind, "width": layout.width, "height": layout.height}
    try:
        # Unless told not to, Kaleido fetches MathJax from the web.
        return bytes(
            kaleido.calc_fig_sync(
                figure, options | {"scale": SCALES[kind]}, kopts={"mathjax": False}
            )
        )
    except (ChromeNotFoundError, BrowserClosedError, BrowserFailedError):
        advice = "Install one, or set BROWSER_PATH to its program."
        raise ScenarioError(
            "figure", f"needs Chrome or Chromium, and none would start. {advice} {OTHERWISE}"
        ) from None
    except TimeoutError:
        raise ScenarioError("figure", "took too long to draw. Try fewer runs or steps.") from None
