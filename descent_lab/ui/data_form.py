"""The form's fields for a fit to data."""

from typing import Any

from descent_lab.scenario.model import FittedSurface
from descent_lab.surfaces.data.models import MODELS
from descent_lab.ui.fields import Field, choice, field
from descent_lab.ui.preview import SETTINGS
from descent_lab.ui.workspace import Upload

FOR_THE_SCALE = "Standardise x: switched on, since x's scale would make the loss a narrow ravine"


def _model_fields(prefix: str, model: Any, standardise: bool, label: str) -> list[Field]:
    titles = ((name, model.title) for name, model in MODELS.items())
    purpose = "Shift x to mean 0 and scale it to deviation 1."
    return [
        choice(f"{prefix}/model", "model", model, titles),
        field(f"{prefix}/standardise", "switch", label, standardise, help=purpose),
    ]


def fit_fields(spec: FittedSurface) -> list[Field]:
    return _model_fields("surface", spec.model, spec.standardise, "Standardise x")


def upload_fields(upload: Upload) -> list[Field]:
    choices, settled = upload.choices, upload.settled
    columns = [(name, name[:60]) for name in upload.columns]
    marks = (("", "As the file shows"), *SETTINGS["decimal"][1].items())
    found = upload.preview["heading"]
    heading_row = field(
        "upload/heading_row",
        "text",
        "heading row",
        choices.get("heading_row"),
        placeholder=f"line {found:,}, as found" if found else "none found",
        help="The line of the file that names the columns, or 0 for none.",
    )
    if not columns:
        return [heading_row] * bool(upload.preview["rows"])
    standardise = bool(settled.get("standardise", choices.get("standardise")))
    label = FOR_THE_SCALE if standardise and "standardise" not in choices else "Standardise x"
    return [
        *(choice(f"upload/{axis}", f"{axis} column", settled.get(axis), columns) for axis in "xy"),
        heading_row,
        choice("upload/decimal", "decimals", choices.get("decimal"), marks),
        *_model_fields("upload", settled.get("model"), standardise, label),
    ]
