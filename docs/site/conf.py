"""Sphinx's settings. The README is the front page, and its links give the order of the pages."""

import re
import shutil
from pathlib import Path

from sphinx.application import Sphinx

project = html_title = "arena"
extensions = ["myst_parser", "sphinx_click"]
root_doc = "README"
include_patterns = ["README.md", "CHANGELOG.md", "docs/*.md", "docs/site/commands.rst"]
myst_heading_anchors = 3
myst_enable_extensions = ["html_image"]
highlight_language = "text"
html_theme = "furo"
html_show_copyright = html_copy_source = False


def _add_contents(app: Sphinx, name: str, source: list[str]) -> None:
    """So no page needs markup that only Sphinx can read."""
    if name == root_doc:
        linked = re.findall(r"\]\(([\w/-]+)\.md\)", source[0].partition("## Start here")[2])
        pages = "\n".join([*dict.fromkeys(reversed(linked))][::-1])
        source[0] += f"\n```{{toctree}}\n:hidden:\n{pages}\ndocs/site/commands\n```\n"


def _add_index(app: Sphinx, error: Exception | None) -> None:
    if error is None:
        shutil.copyfile(Path(app.outdir, f"{root_doc}.html"), Path(app.outdir, "index.html"))


def setup(app: Sphinx) -> None:
    app.connect("source-read", _add_contents)
    app.connect("build-finished", _add_index)
