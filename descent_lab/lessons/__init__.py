"""Lessons: TOML files of a few stages, each a question over a race."""

from functools import cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import SkipValidation, StrictBool, StringConstraints

from descent_lab.lessons.toml import parse_toml
from descent_lab.scenario import validation as check
from descent_lab.scenario.errors import ScenarioError, blaming
from descent_lab.scenario.model import Scenario, Text
from descent_lab.scenario.validation import Checked
from descent_lab.surfaces.data.table import decode

MOST_STAGES = 20
MOST_BYTES = 1_000_000
Prose = Annotated[str, StringConstraints(strict=True, max_length=1000)]


class Show(Checked):
    """How the player starts a stage."""

    mode: str = "race"
    run: int = 0
    field: StrictBool = False
    measure: str = "loss"
    progress: str = "step"

    @classmethod
    def check(cls, values: dict[str, Any]) -> dict[str, Any]:
        choices = {
            "mode": ("race", "inspect", "probe"),
            "measure": ("loss", "gradient", "rate"),
            "progress": ("step", "evaluations", "samples"),
        }
        return values | {
            key: check.known_name(key, values[key], choices[key], f"a {key}")
            for key in choices.keys() & values
        }


class Stage(Checked):
    question: Text
    watch: Prose
    attempt: Prose
    scenario: SkipValidation[Scenario]
    show: SkipValidation[Show]

    @classmethod
    def parse(cls, given: Any, field: str) -> "Stage":
        values = check.named_values(
            field, given, ("question", "watch", "try", "scenario", "show"), "a known key"
        )
        for key in ("question", "watch", "try", "scenario"):
            if key not in values:
                raise ScenarioError(f"{field}.{key}", "is missing.")
        scenario = Scenario.read(values["scenario"], f"{field}.scenario")
        show = Show.read(values.get("show", {}), f"{field}.show")
        check.number(f"{field}.show.run", show.run, 0, len(scenario.optimizers) - 1, whole=True)
        return cls.read(
            {"attempt": values.pop("try"), **values, "scenario": scenario, "show": show}, field
        )


class Lesson(Checked):
    title: Text
    summary: Prose = ""
    stages: tuple[Stage, ...]

    @classmethod
    def check(cls, values: dict[str, Any]) -> dict[str, Any]:
        stages = values["stages"]
        if not isinstance(stages, list) or not 1 <= len(stages) <= MOST_STAGES:
            raise ScenarioError(
                "stages", f"must be 1 to {MOST_STAGES} tables, each headed [[stages]]."
            )
        return values | {
            "stages": [Stage.parse(stage, f"stages[{i}]") for i, stage in enumerate(stages)]
        }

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
