from __future__ import annotations

from dataclasses import asdict

import click

from envtool import api
from envtool.cli import options
from envtool.cli.output import print_findings, print_json, print_table
from envtool.settings import load_settings


@click.command("diagnose")
@click.argument("log", metavar="FILE|DIR|-")
@options.lang
@options.as_json
def command(log: str, lang: str | None, as_json: bool) -> None:
    """The cause behind a log: a file, a .gz, a folder of CANN's plogs, or standard input.

    \b
    Examples:
      envtool diagnose ~/ascend/log
      python train.py 2>&1 | envtool diagnose -
    """
    diagnosis = api.diagnose("/dev/stdin" if log == "-" else log, settings=load_settings(lang=lang))
    if as_json:
        print_json({"findings": [f.as_json() for f in diagnosis.findings], "codes": list(map(asdict, diagnosis.codes))})
        return
    print_findings(diagnosis.findings)
    if not diagnosis.findings:
        click.echo("Found no known cause in the environment. The fault may lie in the program itself.")
    if diagnosis.codes:
        click.echo("Error codes in the log:")
        print_table([(f"  {code.code}", code.meaning) for code in diagnosis.codes])
