from __future__ import annotations

from pathlib import Path

import click

from envtool import api
from envtool.cli import options
from envtool.cli.output import print_json, print_table


@click.command("diff")
@click.argument("a", type=Path)
@click.argument("b", type=Path)
@options.as_json
def command(a: Path, b: Path, as_json: bool) -> int:
    """What differs between two host files from `envtool doctor --json`. Exits 1 if anything does.

    \b
    Example:
      envtool diff works.json fails.json
    """
    differences = api.diff(a, b)
    if as_json:
        print_json({"differences": [{"key": key, "a": left, "b": right} for key, (left, right) in differences.items()]})
    elif differences:
        print_table(
            [(key, " -> ".join("(none)" if v is None else str(v) for v in pair)) for key, pair in differences.items()]
        )
    else:
        click.echo("They are the same.")
    return int(bool(differences))
