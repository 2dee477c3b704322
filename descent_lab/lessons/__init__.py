"""Lessons: TOML files of a few stages, each a question over a race."""

from functools import cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, StrictBool, StringConstraints

from descent_lab.lessons.toml import parse_toml
from descent_lab.scenario.errors import ScenarioError, blaming
from descent_lab.scenario.model import Scenario
from descent_lab.scenario.validation import Model, Text, items, number, one_of
from descent_lab.surfaces.data.table import decode

MOST_STAGES = 20
MOST_BYTES = 1_000_000
Prose = Annotated[str, StringConstraints(strict=True, max_length=1000)]


class Show(Model):
    """How the player starts a stage."""

    mode: Annotated[str, one_of(("race", "inspect", "probe"), "a mode")] = "race"
    run: int = 0
    field: StrictBool = False
    measure: Annotated[str, one_of(("loss", "gradient", "rate"), "a measure")] = "loss"
    progress: Annotated[str, one_of(("step", "evaluations", "samples"), "a progress")] = "step"


class Stage(Model):
    question: Text
    watch: Prose
    attempt: Prose = Field(alias="try")
    scenario: Scenario
    show: Show = Field(default_factory=Show)

    def model_post_init(self, _: Any) -> None:
        number("show.run", self.show.run, 0, len(self.scenario.optimizers) - 1, whole=True)


class Lesson(Model):
    title: Text
    summary: Prose = ""
    stages: Annotated[tuple[Stage, ...], items(1, MOST_STAGES, "tables, each headed [[stages]]")]

    def stage_manifest(self, index: int) -> dict[str, Any]:
        stage = self.stages[index]
        words = {
            "title": self.title,
            "question": stage.question,
            "watch": stage.watch,
            "attempt": stage.attempt,
        }
        return words | {
            "id": f"{index} {words}",
            "stage": index,
            "stages": len(self.stages),
            "show": dict(stage.show),
        }


def parse_lesson(content: bytes) -> Lesson:
    if len(content) > MOST_BYTES:
        raise ScenarioError("lesson", f"is larger than {MOST_BYTES // 10**6} MB.")
    with blaming("lesson"):
        text = decode(content)
    return Lesson.read(parse_toml(text, "lesson"), "lesson")


@cache
def builtin_lessons() -> dict[str, Lesson]:
    """By name, in the order of their files' numbers."""
    paths = sorted(Path(__file__).parent.glob("*.toml"))
    return {path.stem.partition("-")[2]: parse_lesson(path.read_bytes()) for path in paths}
