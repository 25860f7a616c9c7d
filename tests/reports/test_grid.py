import io

import pytest
from rich.console import Console

from arena.reports.grid import Grid

GRID = Grid(
    ["Rank", "Bot", "Rating", "mu ± sigma", "Games"],
    [["1", "counter", "28.19", "30.53 ± 0.78", "20,000"]],
    name_column=1,
)


@pytest.mark.parametrize(("width", "columns"), [(80, 5), (35, 4), (24, 3)])
def test_a_narrow_terminal_loses_figures_before_names(width, columns):
    grid = GRID.within(width, ["mu ± sigma", "Games"])
    console = Console(file=io.StringIO(), width=width)
    console.print(grid.as_table())
    assert len(grid.headings) == columns
    assert "counter   28.19" in console.file.getvalue()
