from __future__ import annotations

from dataclasses import asdict, replace
from pathlib import Path

import click

from envtool import api
from envtool.cli import options
from envtool.cli.output import coloured, print_findings, print_json, print_table
from envtool.text import counted


@click.command("report")
@click.argument("files", nargs=-1, required=True, type=Path, metavar="FILE...")
@options.as_json
def command(files: tuple[Path, ...], as_json: bool) -> int:
    """Merge smoke reports into one table of nodes and cards. Exits 1 if any has failed.

    FILE is the output of `smoke --json`, the log of a Job from `export k8s`, or a folder of them.

    \b
    Example:
      envtool report reports/
    """
    rows = api.report(files)
    failed = [row for row in rows if row.status != "pass"]
    findings = [replace(f, message=f"{row.node} {row.device}: {f.message}") for row in failed for f in row.findings[:1]]
    if as_json:
        status = "fail" if failed else "pass"
        print_json({"status": status, "cards": list(map(asdict, rows)), "findings": [f.as_json() for f in findings]})
        return int(bool(failed))
    table = []
    for row in rows:
        causes = [finding.cause for finding in row.findings[:1] if row.status != "pass"]
        table.append((row.node, row.device, coloured(row.status), "; ".join((*causes, *row.unlike))))
    print_table(table, header=("NODE", "CARD", "STATUS", "STANDS OUT BY"))
    print_findings({finding.cause: finding for finding in reversed(findings)}.values())
    click.echo(f"{len(rows) - len(failed)} of {counted(len(rows), 'card')} passed.")
    return int(bool(failed))
