"""The stock baseline: the same race through `st.plotly_chart` with 101 frames.

It is given every fair advantage: our own engine, a cached surface, frames that hold only the paths,
and the project's Streamlit settings.
"""

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from plotly.subplots import make_subplots

import descent_lab

METHODS = ["gd", "momentum", "nesterov", "adagrad", "rmsprop", "adam"]


@st.cache_data
def grid() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    x, y = np.linspace(-2, 2, 100), np.linspace(-1, 2.6, 100)
    return x, y, np.log1p((1 - x) ** 2 + 100 * (y[:, None] - x**2) ** 2)


def paths(race: descent_lab.Race, steps: int) -> list[dict[str, object]]:
    cut = [(run.x[: steps + 1], run.y[: steps + 1], run.f[: steps + 1]) for run in race.runs]
    flat = [{"type": "scatter", "mode": "lines", "x": x, "y": y} for x, y, _ in cut]
    return flat + [
        {"type": "scatter3d", "mode": "lines", "x": x, "y": y, "z": np.log1p(f)} for x, y, f in cut
    ]


st.set_page_config(layout="wide")
notch = st.slider("rate", 1, 100, 10)
race = descent_lab.run(
    {
        "surface": "rosenbrock",
        "optimizers": [*METHODS[:-1], {"name": "adam", "params": {"lr": notch / 100}}],
    }
)
x, y, z = grid()
figure = make_subplots(1, 2, specs=[[{"type": "xy"}, {"type": "scene"}]])
figure.add_traces(
    [
        go.Contour(x=x, y=y, z=z, showscale=False),
        go.Surface(x=x, y=y, z=z, showscale=False),
        *paths(race, 500),
    ]
)
figure.frames = [go.Frame(data=paths(race, 5 * i), traces=list(range(2, 14))) for i in range(101)]
play = {
    "label": "Play",
    "method": "animate",
    "args": [None, {"frame": {"duration": 0}, "transition": {"duration": 0}}],
}
figure.update_layout(
    updatemenus=[{"type": "buttons", "buttons": [play]}], meta=notch, showlegend=False
)
st.plotly_chart(figure, key="race")
