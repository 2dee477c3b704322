"""Describes the settings form for a scenario, from the declarations."""

from typing import Any

from descent_lab.figures.looks import Look, looks_of
from descent_lab.optimizers import OPTIMIZERS
from descent_lab.optimizers.engine.schedules import DECAYS, WARMUP
from descent_lab.optimizers.parameters import RATE, RHO, Parameter
from descent_lab.player.mathml import mathml
from descent_lab.race.run import labels_of
from descent_lab.scenario.model import (
    MOST_RUNS,
    Entry,
    FittedSurface,
    NamedSurface,
    Resolved,
    Scenario,
    TypedSurface,
    letter_sliders,
)
from descent_lab.surfaces.builtin import BUILTINS, Slider
from descent_lab.surfaces.data.models import MODELS
from descent_lab.surfaces.data.points import DATASETS
from descent_lab.ui import data_form
from descent_lab.ui.fields import Field, choice, field
from descent_lab.ui.refusals import Section, latest_refusal, mark_refused
from descent_lab.ui.workspace import Workspace

SURFACE_OPTIONS = [
    *(("Built in", f"name:{name}", builtin.title) for name, builtin in BUILTINS.items()),
    *(("Fit a model to data", f"data:{name}", dataset.title) for name, dataset in DATASETS.items()),
    ("Your own", "formula", "Type a formula"),
    ("Your own", "upload", "Upload a CSV file"),
]
OPTIMIZER_OPTIONS = [
    (optimizer.family, name, optimizer.title) for name, optimizer in OPTIMIZERS.items()
]
RATE_RULES = {
    "one": ("One for all", "The same rate, so only the methods differ."),
    "tuned": ("Each tuned", "Each at its fastest from this start."),
    "chosen": ("Each chosen", "Each gentle: a clear picture, not a contest."),
}
SHORT_NAMES = {
    "lr": "rate",
    "beta1": "momentum β₁",
    "beta2": "smoothing β₂",
    "eps": "guard ε",
    "line_search": "search",
    "weight_decay": "decay",
    "dfp_weight": "DFP share",
    "warmup": "warm-up",
}


def _stretched(span: tuple[float, float], value: Any, is_log: bool) -> tuple[float, float]:
    """A typed value beyond the slider's ends moves the end."""
    if value is None or (is_log and value <= 0):
        return span
    return min(span[0], value), max(span[1], value)


def _parameter(prefix: str, parameter: Parameter, value: Any) -> Field:
    path, label = (
        f"{prefix}/{parameter.name}",
        "smoothing ρ"
        if parameter is RHO
        else SHORT_NAMES.get(parameter.name, parameter.name.replace("_", " ")),
    )
    if parameter.kind == "choice":
        return choice(
            path,
            label,
            value,
            ((name, name.replace("_", " ").capitalize()) for name in parameter.choices),
            help=parameter.help,
        )
    if parameter.kind == "list":
        return field(
            path, "text", label, ", ".join(f"{item:g}" for item in value), help=parameter.help
        )
    span = parameter.useful_range
    if parameter.default is None and not span[0] < value < span[1]:
        span = (
            (min(span[0], value / 100), span[1])
            if value <= span[0]
            else (span[0], max(span[1], value))
        )
    return field(
        path,
        parameter.kind,
        label,
        value,
        help=parameter.help,
        range=_stretched(span, value, parameter.kind == "log"),
    )


def _surface_slider(slider: Slider, value: float) -> Field:
    span = _stretched(slider.useful or (slider.low, slider.high), value, slider.is_log)
    return field(
        f"surface/params/{slider.name}",
        "log" if slider.is_log else "linear",
        slider.name,
        value,
        help=slider.help,
        range=span,
    )


def _formula_fields(spec: TypedSurface, is_refused: bool) -> list[Field]:
    formula = spec.parsed
    aside = formula.aside and {"message": formula.aside.problem, "offers": formula.aside.offers}
    caption = "Still racing on" if is_refused else "Read as"
    return [
        field("surface/formula", "formula", "Formula", spec.formula, aside=aside),
        field("reading", "math", caption, mathml(formula.definition), captioned=True),
        *(_surface_slider(slider, spec.params[slider.name]) for slider in letter_sliders(formula)),
    ]


def _surface_section(workspace: Workspace, race: Resolved, derivatives: list[str]) -> Section:
    state = workspace.state
    spec, fields, more, axes = race.surface, [], [], ("x", "y")
    typeset = [
        field(f"derivative/{i}", "math", name, markup)
        for i, (name, markup) in enumerate(zip(("Gradient", "Hessian"), derivatives, strict=False))
    ]
    if isinstance(spec, NamedSurface):
        chosen = f"name:{spec.name}"
        fields = [
            _surface_slider(slider, spec.params[slider.name])
            for slider in BUILTINS[spec.name].sliders
        ]
        more = [field("as_formula", "button", "Edit as a formula", None), *typeset]
    elif isinstance(spec, TypedSurface):
        chosen, axes = "formula", spec.parsed.variables
        is_refused = "surface/formula" in state.refusals
        fields = [*_formula_fields(spec, is_refused), *typeset]
    else:
        chosen = f"data:{spec.data}" if isinstance(spec.data, str) else "upload"
        fields = data_form.fit_fields(spec)
        first, second = MODELS[spec.model].axes
        axes = first.split()[-1], second.split()[-1]
    if state.upload:
        fields = data_form.upload_fields(state.upload)
    elif state.wants_upload:
        fields = []
    labels = f"start {axes[0]}", axes[1]
    start = [
        field(f"start/{i}", "text", name, f"{value:.10g}", half=True, name=f"start {axes[i]}")
        for i, (name, value) in enumerate(zip(labels, race.start, strict=True))
    ]
    view = [
        field(f"view/{i}", "text", name, f"{value:.10g}", half=True)
        for i, (name, value) in enumerate(zip(race.view._fields, race.view, strict=True))
    ]
    picker = field(
        "surface",
        "choice",
        "Surface",
        "upload" if state.wants_upload or state.upload else chosen,
        options=SURFACE_OPTIONS,
    )
    propose = field("propose", "button", "Reset the view, start and rates", None)
    return {
        "id": "surface",
        "title": "Surface",
        "history": {"undo": bool(workspace.past), "redo": bool(workspace.future)},
        "fields": [picker, *fields, *start],
        "more": [*view, propose, *more],
    }


def _extras(prefix: str, entry: Entry) -> list[Field]:
    fields = []
    if not entry.optimizer.needs_exact_gradient:
        for key, purpose in (
            ("noise", "The deviation of Gaussian noise on the gradient."),
            ("clip", "The longest gradient allowed."),
        ):
            value = getattr(entry, key) or None
            fields.append(
                field(
                    f"{prefix}/{key}",
                    "log",
                    key,
                    value,
                    range=_stretched((1e-3, 100), value, True),
                    placeholder="off",
                    help=purpose,
                )
            )
    if entry.optimizer.takes_schedule:
        schedule = entry.schedule or {"name": "constant", "warmup": 0}
        fields.append(
            choice(
                f"{prefix}/schedule/name",
                "schedule",
                schedule["name"],
                ((name, decay.title) for name, decay in DECAYS.items()),
            )
        )
        fields += [
            _parameter(f"{prefix}/schedule", p, schedule[p.name])
            for p in (*DECAYS[schedule["name"]].parameters, WARMUP)
        ]
    return fields


def _rates_section(scenario: Scenario) -> Section:
    is_in_force = scenario.rates or any(entry.has_open_rate for entry in scenario.optimizers)
    rule = "one" if isinstance(scenario.rates, float) else scenario.rates or "chosen"
    options = [(purpose, name, title) for name, (title, purpose) in RATE_RULES.items()]
    fields = [
        field(
            "rule",
            "segments",
            "Learning rates",
            rule if is_in_force else "",
            options=options,
            placeholder="Each run has a rate of its own.",
        )
    ]
    if rule == "one":
        slider = _parameter("", RATE, scenario.rates)
        fields.append(slider | {"path": "rates", "label": "rate for all"})
    return {"id": "rates", "title": "Step size (learning rate)", "fields": fields}


def _run_section(scenario: Scenario, race: Resolved, index: int, label: str, look: Look) -> Section:
    entry, given = race.optimizers[index], scenario.optimizers[index]
    prefix, shares_rate = (
        f"optimizers/{entry.id}",
        isinstance(scenario.rates, float) and entry.needs_rate,
    )
    fields: list[Field] = []
    rest: list[Field] = []
    for place, parameter in enumerate(entry.optimizer.parameters):
        if parameter.name == "candidates" and entry.params["line_search"] != "candidates":
            continue
        setting = _parameter(f"{prefix}/params", parameter, entry.params[parameter.name])
        is_main = place == 0 or parameter.kind == "near_one"
        if parameter.default is None:
            setting["auto"], is_main = given.has_open_rate, not shares_rate
        (fields if is_main else rest).append(setting)
    if isinstance(race.surface, FittedSurface) and not entry.optimizer.needs_exact_gradient:
        span, purpose = (
            (1, min(len(race.surface.points), 256)),
            "Samples for each step: 1 is stochastic descent.",
        )
        fields.append(
            field(
                f"{prefix}/batch_size",
                "count",
                "batch",
                entry.batch_size,
                range=span,
                placeholder="all",
                help=purpose,
            )
        )
    name = field(f"{prefix}/label", "text", "label", entry.label, placeholder=label)
    colour = field(f"{prefix}/colour", "colour", "colour", look.colour, auto=not entry.colour)
    run = {"id": entry.id, **look._asdict(), "removable": len(race.optimizers) > 1}
    return {
        "id": prefix,
        "title": label,
        "run": run,
        "tag": f"rate {entry.params['lr']:g}" if shares_rate and not given.has_open_rate else "",
        "fields": fields,
        "more": [*rest, *_extras(prefix, entry), name, colour],
    }


def _sections(workspace: Workspace, derivatives: list[str]) -> list[Section]:
    scenario, race = workspace.scenario, workspace.race
    adder = field(
        "add",
        "adder",
        "Add an optimizer",
        "",
        options=OPTIMIZER_OPTIONS,
        placeholder="+ Add an optimizer",
    )
    steps = field(
        "steps",
        "log",
        "steps",
        race.steps,
        range=(10, 100_000),
        help="The most steps that a run may take.",
    )
    rare = [
        field(
            "target",
            "text",
            "target",
            f"{race.target:.10g}",
            help="The loss that the standings count steps to.",
        ),
        field(
            "tolerance",
            "text",
            "tolerance",
            f"{race.tolerance:g}",
            help="The gradient norm that counts as settled. 0 never stops a run.",
        ),
        field("seed", "text", "seed", race.seed, help="For noise and batches."),
    ]
    looks = looks_of(race)
    return [
        _surface_section(workspace, race, derivatives),
        *[_rates_section(scenario)] * any(entry.needs_rate for entry in race.optimizers),
        {
            "id": "optimizers",
            "title": "Methods (optimizers)",
            "fields": [adder] * (len(race.optimizers) < MOST_RUNS),
        },
        *(
            _run_section(scenario, race, i, label, looks[i])
            for i, label in enumerate(labels_of(race))
        ),
        {"id": "race", "title": "Race", "fields": [steps], "more": rare},
    ]


def describe(workspace: Workspace, derivatives: list[str]) -> dict[str, Any]:
    sections = _sections(workspace, derivatives)
    mark_refused(sections, workspace.state)
    return {"sections": sections}


def complaint(workspace: Workspace) -> str | None:
    """The latest thing that went wrong, for the player: on a phone, the form is out of sight."""
    if workspace.error:
        return str(workspace.error)
    if not workspace.state.refusals:
        return None
    return latest_refusal(_sections(workspace, []), workspace.state, workspace.edited.path)
