import nbformat
from nbclient import NotebookClient

from tests.harness import ROOT


def test_the_example_notebook_executes_and_shows_two_players():
    notebook = NotebookClient(
        nbformat.read(ROOT / "examples" / "tour.ipynb", 4), timeout=300
    ).execute()
    shown = [
        output.data.get("text/html", "")
        for cell in notebook.cells
        for output in cell.get("outputs", [])
    ]
    assert sum("<iframe" in html for html in shown) == 2
