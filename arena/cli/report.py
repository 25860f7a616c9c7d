"""The command that writes a run as a site."""

from pathlib import Path

import click

from arena.cli.arguments import PATH, run_argument


@click.command()
@run_argument
@click.option("--out", metavar="DIR", type=PATH, required=True, help="The site's folder.")
@click.option("--anonymise", is_flag=True, help="Hide names, authors and hashes.")
def report(folder: Path, out: Path, anonymise: bool) -> None:
    """Write a run as a static site, with charts and replays.

    Open DIR/index.html in a browser; it needs no server. An earlier report in DIR is replaced.
    """
    from arena.cli.terminal import print_lines
    from arena.reports.site.content import build_report
    from arena.reports.site.folder import write_site
    from arena.reports.site.pages import render_site
    from arena.store.reader import read_run

    with read_run(folder) as run:
        content = build_report(run, anonymous=anonymise)
    write_site(render_site(content), out)
    print_lines([str(out / "index.html")])
