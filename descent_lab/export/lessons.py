"""Lessons as pages for any static host."""

import html
import io
import zipfile
from collections.abc import Iterator

from descent_lab.export import offline
from descent_lab.lessons import Lesson, builtin_lessons
from descent_lab.race.results import Results
from descent_lab.scenario.resolve import resolve

INDEX = """<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>Lessons · Descent Lab</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark"><link rel="icon" href="data:,">
<style>body {{ max-width: 44em; margin: 2em auto; padding: 0 1em; font: 18px/1.45 system-ui }}
li {{ margin: 0.8em 0 }} a {{ display: block; font-weight: 600 }}</style></head>
<body><main><h1>Descent Lab lessons</h1><ol start="0">{items}</ol></main></body></html>
"""


def lesson_page(lesson: Lesson, index: str | None = None) -> bytes:
    shelf: dict[str, bytes] = {}
    races = (Results.of(resolve(stage.scenario)) for stage in lesson.stages)
    stages = [
        offline.stage(race, shelf, lesson=lesson.stage_manifest(i) | {"index": index})
        for i, race in enumerate(races)
    ]
    return offline.page(lesson.title, stages, shelf)


def course_pages() -> Iterator[tuple[str, bytes]]:
    """Every built-in lesson, and an index, by file name."""
    lessons = builtin_lessons()
    for name, lesson in lessons.items():
        yield f"{name}.html", lesson_page(lesson, "index.html")
    items = (
        f'<li><a href="{name}.html">{html.escape(lesson.title)}</a>'
        f"{html.escape(lesson.summary)}</li>"
        for name, lesson in lessons.items()
    )
    yield "index.html", INDEX.format(items="\n".join(items)).encode()


def course_zip() -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, page in course_pages():
            archive.writestr(name, page)
    return content.getvalue()
