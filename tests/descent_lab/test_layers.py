"""The basins and the swarm of the Race page, against runs made one at a time."""

import gzip
import json
import struct

import numpy as np
import pytest
from PIL import ImageColor

import descent_lab
from descent_lab.player import layers
from descent_lab.scenario.model import Scenario
from descent_lab.scenario.resolve import resolve
from descent_lab.surfaces.view import View

VIEW = View(-6, 6, -4, 4)
MOMENTUM = {"name": "momentum", "params": {"lr": 0.01}}


def race_of(*runs, **more):
    return resolve(Scenario.from_dict({"surface": "himmelblau", "optimizers": list(runs)} | more))


def opened(zipped):
    content = gzip.decompress(zipped)
    end = 8 + struct.unpack_from("<I", content)[0]

    def array(item):
        if "$" not in item:
            return item
        kind, offset, shape = item["$"]
        return np.frombuffer(content, kind, np.prod(shape), end + offset).reshape(shape)

    return json.loads(content[8:end], object_hook=array)


def layer(kind, race, view=VIEW, starts=600):
    return opened(layers.layer(layers.Request(kind, race, view, 1.5, starts)))


def run_from(race, x, y):
    return descent_lab.run(race.but(start=(float(x), float(y))).to_dict()).runs[0]


def colour_of_end(run, key):
    label = "blew up" if run.status == "diverged" else f"☆ ({run.x[-1]:.3g}, {run.y[-1]:.3g})"
    return next(entry["colours"][0] for entry in key if entry["label"] == label)


def test_a_pixel_has_the_colour_that_the_key_gives_to_its_run():
    race = race_of(MOMENTUM)
    basins, seen = layer("basins", race), set()
    for row, column in np.random.default_rng(0).integers((20, 30), size=(60, 2)):
        run = run_from(race, -5.8 + 0.4 * column, 3.8 - 0.4 * row)
        seen.add(colour := colour_of_end(run, basins["key"]))
        assert tuple(basins["pixels"][row, column, :3]) == ImageColor.getrgb(colour)
    assert len(seen) == 5


@pytest.mark.parametrize(
    "run",
    [
        MOMENTUM,
        {"name": "bfgs"},
        {"name": "adam", "params": {"lr": 0.05}, "noise": 2, "schedule": {"name": "cosine"}},
    ],
    ids=lambda run: run["name"],
)
def test_dots_follow_their_runs_and_leave_if_those_blow_up(run):
    race = race_of(run, steps=300)
    swarm = layer("swarm", race)
    places = swarm["moves"].cumsum(axis=0)
    x, y = (axis.ravel() for axis in VIEW.cells(30, 20))
    for dot in range(0, 600, 23):
        alone = run_from(race, x[dot], y[dot])
        truth = np.column_stack([alone.x, alone.y])[np.minimum(swarm["step"], alone.steps)]
        shown = swarm["origin"] + places[..., dot] * swarm["spacing"]
        is_inside = VIEW.contains(*truth.T)
        assert (abs(shown - truth)[is_inside] <= np.array(VIEW.size) / 1000).all()
        assert not VIEW.grown(0.99, 0.99).contains(*shown[~is_inside].T).any()
        assert (places[-1, 0, dot] == layers.GONE) == (alone.status == "diverged")


@pytest.mark.parametrize("steps", [0, 1, 20, 33, 500, 100_000])
def test_a_swarm_has_few_frames_whatever_the_budget(steps):
    frames = layers.frames(steps)
    assert list(frames[:33]) == list(range(min(steps, 32) + 1))
    assert frames[-1] == steps
    assert len(frames) <= 113
    assert (np.diff(frames) <= np.minimum(0.17 * frames[:-1], steps / 24) + 1.5).all()


def test_a_zoom_keeps_the_colours_of_the_minima():
    race = race_of({"name": "gd", "params": {"lr": 0.005}})
    whole, corner = (
        {entry["label"]: entry["colours"] for entry in layer("basins", race, view)["key"]}
        for view in (VIEW, View(-5, -2, -4, -2))
    )
    assert corner["☆ (-3.78, -3.28)"] == whole["☆ (-3.78, -3.28)"]


def test_a_line_of_minima_keeps_its_colour_beyond_the_races_view():
    race = race_of("bfgs", surface={"formula": "(y - x)^2"}, view=[-1, 1, -1, 1])
    line = layer("basins", race, View(-9, 9, -9, 9))["key"][0]
    assert "the line through" in line["label"]
    assert float(line["title"].partition("%")[0]) > 95


def test_a_layer_is_named_by_what_it_depends_on():
    def name(*runs, **more):
        return layers.subjects(race_of(*runs, view=list(VIEW), **more))[0][0]

    same = {
        name(MOMENTUM, "gd"),
        name(MOMENTUM, "adam", start=[1, 1], target=3),
        name(MOMENTUM | {"label": "Mine"}),
    }
    others = {
        name(MOMENTUM | change)
        for change in ({"noise": 1}, {"schedule": {"name": "cosine"}}, {"params": {"lr": 0.02}})
    } | {name(MOMENTUM, steps=9), name(MOMENTUM, surface="booth"), name(MOMENTUM, seed=5)}
    assert (len(same), len(same | others)) == (1, 7)


def test_only_a_first_cheap_answer_is_made_in_the_server():
    def is_quick(*runs, starts=None, **more):
        return layers.Request("basins", race_of(*runs, **more), VIEW, 1.5, starts).may_be_quick

    assert is_quick("adam")
    assert not is_quick("adam", starts=256**2)
    assert not is_quick("adam", steps=100_000)
    assert not is_quick("bfgs", steps=10)
    assert not is_quick("gd", surface={"data": "houses"})
