"""The `descent-lab` command."""

import argparse
import io
import json
import os
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from descent_lab import api
from descent_lab.api.comparisons import COMPARISONS, Comparison
from descent_lab.api.reports import BasinsReport
from descent_lab.compare.scores import SCORES
from descent_lab.export.files import write_whole
from descent_lab.export.text import printable, text_table
from descent_lab.lessons import builtin_lessons, parse_lesson
from descent_lab.optimizers import OPTIMIZERS
from descent_lab.race.stationary import Row
from descent_lab.scenario.errors import ScenarioError
from descent_lab.scenario.resolve import surface_of
from descent_lab.scenario.sources import read_file
from descent_lab.scenario.validation import known_name, number
from descent_lab.surfaces.builtin import BUILTINS
from descent_lab.surfaces.data.surface import DataSurface

MOST_POINTS_PRINTED = 30
OPTIONS: dict[str, dict[str, Any]] = {
    "size": {"type": int, "help": "points along each axis (default: %(default)s)"},
    "x": {"help": "the parameter to sweep (default: %(default)s)"},
    "y": {"help": "a second parameter, for a map"},
    "score": {"choices": SCORES, "help": "the final loss (default), or steps to the target"},
    "starts": {"type": int, "help": "random starts (default: %(default)s)"},
    "seeds": {"type": int, "help": "seeds for runs with noise or batches (default: %(default)s)"},
}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "descent-lab", description="Race optimizers on a surface. With no command, starts the app."
    )
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets others on the network in")
    parser.add_argument("--port", type=int, help="default: 8501, or the next free one")
    parser.add_argument("--base-path", default="", help="serve under this path, behind a proxy")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.set_defaults(handler=_serve)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(
        name: str,
        handler: Callable[[argparse.Namespace], None],
        purpose: str,
        file: bool = True,
        as_json: bool = True,
    ) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=purpose, description=purpose)
        sub.set_defaults(handler=handler)
        if file:
            sub.add_argument("file", metavar="FILE", help="a scenario in JSON")
        if as_json:
            sub.add_argument("--json", action="store_true", help="print JSON, not a table")
        return sub

    command("run", _run, "Run a scenario and print the standings and stationary points.")
    link = command("link", _link, "Print an address that opens a scenario.", as_json=False)
    link.add_argument("--base-url", default=api.DEFAULT_ADDRESS, help="where the app runs")
    command("list", _list, "List the optimizers, surfaces and lessons.", file=False)
    export = command(
        "export", _export, "Save a race as a page, a table or a figure.", as_json=False
    )
    export.add_argument("out", metavar="OUT", help=".html, .csv, .json, .svg, .pdf or .png")
    export.add_argument("--view", help="of a figure: contour (default), surface3d or loss")
    export.add_argument("--framing", default="", help='as in a link, such as "camera=60,30,1"')
    export.add_argument("--standings", action="store_true", help="the standings, not the paths")
    lesson = command("lesson", _lesson, "Save lessons as offline pages.", file=False, as_json=False)
    lesson.add_argument("lesson", metavar="LESSON", help='a name, a .toml file, or "all"')
    lesson.add_argument("out", metavar="OUT", help='an .html file; for "all", a folder')
    for comparison in COMPARISONS.values():
        function = comparison.function
        if function is api.tuning:
            purpose = "Print the scenario, as JSON, with each optimizer's best settings."
            sub = command("tune", _tune, purpose)
        else:
            purpose = str(function.__doc__).replace("×", "x")
            sub = command(function.__name__, partial(_compare, comparison), purpose)
            sub.add_argument("--out", help="also save the table as .csv or .json")
        for option, default in comparison.defaults.items():
            sub.add_argument(f"--{option}", default=default, **OPTIONS[option])
        if function is api.basins:
            sub.add_argument("--cells", help="also save every start's result as CSV")
    return parser


def _serve(arguments: argparse.Namespace) -> None:
    from descent_lab.ui.server import serve

    port = (
        None if arguments.port is None else number("--port", arguments.port, 1, 65535, whole=True)
    )
    serve(arguments.host, port, arguments.base_path, opens_browser=not arguments.no_browser)


def _run(arguments: argparse.Namespace) -> None:
    race = api.run(arguments.file)
    if arguments.json:
        return print(race.to_json().decode())
    surface = surface_of(race.scenario.surface)
    print(race.standings_text(with_status=True))
    if isinstance(surface, DataSurface):
        points = surface.points
        why = "".join(f" {count:,}: {reason}." for reason, count in points.reasons.items())
        print(f"Fitted to {len(points):,} rows; {points.left_out:,} left out.{why}")
        if best := race.best_fit:
            print(f"{surface.model.best_title}: {surface.equation(best)}")
    print(printable(f"\nStationary points. {race.stationary_note}"))
    return _print_points(race.listing.rows, surface.axes)


def _print_points(rows: list[Row], axes: tuple[str, str]) -> None:
    records = []
    for row in rows[:MOST_POINTS_PRINTED]:
        point, eigenvalues, exact = row.details
        record: dict[str, Any] = {"kind": row.title}
        for name, value, form in zip((*axes, "loss"), point, exact or [None] * 3, strict=False):
            is_plain = form is None or form.is_Integer
            record[name] = value if is_plain else f"{form} = {value:.6g}"
        curvatures = eigenvalues and ", ".join(map(printable, eigenvalues))
        records.append(record | {"eigenvalues": curvatures})
    if records:
        print(text_table(records))
    if len(rows) > len(records):
        print(f"These are the lowest of {len(rows):,}. --json gives all.")


def _link(arguments: argparse.Namespace) -> None:
    print(api.link(arguments.file, arguments.base_url))


def _list(arguments: argparse.Namespace) -> None:
    catalogue: dict[str, list[dict[str, Any]]] = {
        "optimizers": [
            {
                "name": o.name,
                "title": o.title,
                "summary": o.summary,
                "family": o.family,
                "params": o.defaults,
            }
            for o in OPTIMIZERS.values()
        ],
        "surfaces": [
            {
                "name": s.name,
                "title": s.title,
                "summary": s.teaches,
                "formula": s.formula,
                "params": {p.name: p.default for p in s.sliders},
            }
            for s in BUILTINS.values()
        ],
        "lessons": [
            {"name": name, "title": lesson.title, "summary": lesson.summary}
            for name, lesson in builtin_lessons().items()
        ],
    }
    if arguments.json:
        return print(json.dumps(catalogue))
    for kind, items in catalogue.items():
        print(text_table([{kind.upper(): item["name"], "": item["summary"]} for item in items]))
        print()
    return None


def _export(arguments: argparse.Namespace) -> None:
    if (
        Path(arguments.out).exists()
        and Path(arguments.file).exists()
        and Path(arguments.out).samefile(arguments.file)
    ):
        raise ScenarioError("OUT", "is the scenario file itself. Choose another name.")
    api.run(arguments.file).save(
        arguments.out, standings=arguments.standings, view=arguments.view, framing=arguments.framing
    )


def _lesson(arguments: argparse.Namespace) -> None:
    from descent_lab.export.lessons import course_pages, lesson_page

    name, out = arguments.lesson, Path(arguments.out)
    if name == "all":
        pages = dict(course_pages())
        try:
            out.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise ScenarioError("OUT", f"cannot make the folder {out}: {error.strerror}.") from None
        for file_name, content in pages.items():
            write_whole(out / file_name, content)
    elif out.suffix.lower() != ".html":
        raise ScenarioError("OUT", f"{out.name} must end in .html.")
    elif Path(name).suffix:
        write_whole(out, lesson_page(parse_lesson(read_file(Path(name), "LESSON"))))
    else:
        write_whole(
            out,
            lesson_page(
                builtin_lessons()[known_name("LESSON", name, builtin_lessons(), "a lesson")]
            ),
        )


def _tune(arguments: argparse.Namespace) -> None:
    report = api.tuning(arguments.file, arguments.score)
    print(json.dumps(report.tuned.to_dict(), indent=2))
    print(text_table(report.table()), file=sys.stderr)
    print(printable("\n".join(report.notes)), file=sys.stderr)


def _compare(comparison: Comparison, arguments: argparse.Namespace) -> None:
    options = {name: getattr(arguments, name) for name in comparison.defaults}
    result = comparison.function(arguments.file, **options)
    if arguments.out:
        result.save(arguments.out)
    if isinstance(result, BasinsReport) and arguments.cells:
        write_whole(Path(arguments.cells), result.cells_csv())
    if arguments.json:
        print(result.to_json().decode())
    else:
        print(text_table(result.table()))
        print(printable("\n".join(result.notes)))


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A Windows pipe cannot encode every label.
    try:
        arguments.handler(arguments)
        sys.stdout.flush()
    except ScenarioError as error:
        print(printable(error), file=sys.stderr)
        return 2
    except BrokenPipeError:
        # Or Python would complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
