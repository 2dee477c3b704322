"""What the views say in numbers, held against the surface and the rules themselves."""

import json
import re
import struct

import numpy as np
import pytest

import descent_lab
from descent_lab.figures import basin_colours, levels, terrain
from descent_lab.optimizers import OPTIMIZERS
from descent_lab.player.framing import zoom_in
from descent_lab.player.inspector import inspector_part
from descent_lab.player.mathml import mathml
from descent_lab.surfaces.builtin import BUILTINS


def unpacked(content):
    end = 8 + struct.unpack_from("<I", content)[0]

    def array(item):
        if "$" not in item:
            return item
        kind, offset, shape = item["$"]
        return np.frombuffer(content, kind, int(np.prod(shape)), end + offset).reshape(shape)

    return json.loads(content[8:end], object_hook=array)


def number(text):
    return float(text.replace("−", "-").replace(",", ""))


@pytest.mark.parametrize("name", BUILTINS)
def test_the_key_the_labels_and_the_height_axes_tell_the_true_loss(name):
    surface = BUILTINS[name].surface({})
    view = surface.view
    contour, labels, *_ = terrain.contour_figure(surface, view, view)["data"]
    f, bar = surface.value(*np.meshgrid(contour["x"], contour["y"])), contour["colorbar"]
    assert len(bar["ticktext"]) >= 4
    for level, text in zip(bar["tickvals"], bar["ticktext"], strict=True):
        assert (f[contour["z"] > level + 1e-4] > number(text)).all()
        assert (f[contour["z"] < level - 1e-4] < number(text)).all()
    cell = contour["y"][1] - contour["y"][0]
    for x, y, text in zip(labels["x"], labels["y"], labels["text"], strict=True):
        near = surface.value(np.full(21, x), y + cell * np.linspace(-1, 1, 21))
        assert near.min() <= number(text) <= near.max()
    figure = terrain.landscape_figure(surface, view)
    trace, true = figure["data"][0], terrain.true_heights(surface, view, figure)
    f = surface.value(*np.meshgrid(trace["x"], trace["y"]))
    for z, axis in ((trace["z"], figure["layout"]["scene"]["zaxis"]), (true["z"], true["axis"])):
        for height, text in zip(axis["tickvals"], axis["ticktext"], strict=True):
            assert f[z < height - 1e-6].max(initial=-np.inf) < number(text)
            assert number(text) < f[z > height + 1e-6].min(initial=np.inf)
    inside = (true["z"] > 0) & (true["z"] < 1)
    assert np.corrcoef(true["z"][inside], f[inside])[0, 1] > 1 - 1e-9


@pytest.mark.parametrize(
    "formula",
    ["0 x y", "1e12 + x^2 + y^2", "1e-200 (x^2 + y^2)", "sqrt(1 - x^2 - y^2) + x", "1/(x y)"],
)
def test_odd_heights_still_make_a_page(formula):
    scenario = {"surface": {"formula": formula}, "optimizers": ["gd"], "steps": 5}
    assert descent_lab.run(scenario).to_html("zoom=0,1e-9,0,1e-9")


def test_the_roundest_number_lies_in_its_interval():
    assert [levels.roundest(*ends) for ends in ((87, 131), (-3, 2), (0.31, 0.37))] == pytest.approx(
        [100, 0, 0.35]
    )
    random = np.random.default_rng(0)
    for low in random.normal(size=200) * 10.0 ** random.integers(-30, 30, 200):
        high = low + abs(low) * 10 ** random.uniform(-6, 1)
        assert low <= levels.roundest(low, high) <= high


def inspected(optimizer):
    run = descent_lab.run({"surface": "rosenbrock", "steps": 12, "optimizers": [optimizer]}).runs[0]
    return run, unpacked(inspector_part(run).content)


def values_of(inspection, symbol):
    return next(row["values"] for row in inspection["rows"] if row["symbol"] == mathml(symbol))


@pytest.mark.parametrize("name", OPTIMIZERS)
def test_every_letter_of_a_rule_has_its_number(name):
    def letters(markup):
        return set(re.findall(r"<mi[^>]*>([^<]|&#x\w+;)</mi>", markup))

    _, inspection = inspected(name)
    shown = [*inspection["constants"], *(row for row in inspection["rows"] if row["part"] is None)]
    known = letters("".join(item["symbol"] for item in shown)) | {"I"}
    if name == "trust_region":
        known |= letters(inspection["rows"][-1]["symbol"])  # Its one part is d itself.
    assert letters("".join(inspection["equations"])) <= known


def test_the_inspectors_numbers_obey_the_rules():
    run, bfgs = inspected("bfgs")
    G, g, s, y, d = (values_of(bfgs, symbol) for symbol in "Ggsyd")
    assert np.einsum("kij,kj->ki", G[1:], y[:-1]) == pytest.approx(s[:-1])
    assert np.einsum("kij,kj->ki", G, -g) == pytest.approx(d)
    run, nesterov = inspected("nesterov")
    ahead = run.path[1:-1] + 0.9 * np.diff(run.path, axis=0)[:-1]
    assert values_of(nesterov, r"p - \mu v")[1:] == pytest.approx(ahead)
    run, clipped = inspected({"name": "adagrad", "clip": 2})
    x, y = run.path[:-1].T
    truth = np.stack([-2 * (1 - x) - 400 * x * (y - x * x), 200 * (y - x * x)], axis=1)
    g = truth * np.minimum(1, 2 / np.hypot(*truth.T))[:, None]
    assert values_of(clipped, r"\nabla f") == pytest.approx(truth)
    assert values_of(clipped, "g") == pytest.approx(g)
    assert values_of(clipped, "G") == pytest.approx(np.cumsum(g * g, axis=0))


def test_a_zoom_is_read_from_a_framing_only_if_it_is_one():
    assert zoom_in("follow=true&zoom=-1,2,3e-2,4") == (-1, 2, 0.03, 4)
    for text in ("", "zoom=1,2,3", "zoom=2,1,3,4", "zoom=a,b,c,d", "zoom=0,inf,0,nan"):
        assert zoom_in(text) is None


def test_minima_do_not_share_a_colour():
    assert len({basin_colours.minimum_colour(i) for i in range(120)}) == 120
