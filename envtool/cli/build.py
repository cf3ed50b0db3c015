from __future__ import annotations

import shlex
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from envtool import api
from envtool.build.image import BuiltImage
from envtool.build.prefix import BuiltPrefix
from envtool.cli import options
from envtool.cli.output import print_findings, print_json
from envtool.cli.smoke import device_option, print_report, timeout_option
from envtool.findings import ranked
from envtool.settings import Settings, load_settings
from envtool.smoke.report import SmokeReport


@click.command("build")
@options.recipe
@options.platform
@options.chip
@options.engine
@click.option("--tag", metavar="T", help="Default: envtool/RECIPE:CHIP-ARCH.")
@click.option("--prefix", metavar="DIR", type=Path, help="Build a virtual environment in DIR, without engine or root.")
@click.option("--python", metavar="EXE", help="The prefix's Python. Default: the lock's version, or another that fits.")
@click.option("--cann", metavar="DIR", type=Path, help="Let the prefix reuse the CANN that is installed in DIR.")
@click.option("--smoke", is_flag=True, help="Then prove that inference runs. The build is kept if it does not.")
@device_option
@timeout_option
@options.sources
@options.jobs
@options.accept_eula
@options.allow_incompatible
@options.offline
@click.option("--no-cache", is_flag=True, help="Run every step again. Downloads are still reused.")
@options.as_json
def command(
    recipe: str,
    engine: str | None,
    accept_eula: bool,
    allow_incompatible: bool,
    offline: bool,
    smoke: bool,
    device: str | None,
    timeout: float,
    as_json: bool,
    **choices: Any,
) -> int:
    """Build RECIPE into an image, or into a prefix.

    \b
    Examples:
      envtool build cann8.0-torch2.1 --chip 310p --accept-eula
      envtool build cpu-ort --prefix env --smoke
    """
    if device and not smoke:
        raise click.UsageError("--device belongs with --smoke")
    display = options.show_progress()
    settings = load_settings(
        engine=engine, accept_eula=accept_eula, allow_incompatible=allow_incompatible, offline=offline
    )
    built = api.build(recipe, settings=settings, **choices)
    if not as_json:
        print_findings((finding for finding in built.findings if finding not in display.warned), err=True)
        click.echo(_summary(built))
    report = _smoke(built, device, timeout, settings) if smoke else None
    if as_json:
        findings = ranked([*(report.findings if report else ()), *built.findings, *display.warned])
        smoke_keys = (
            {"status": report.as_json()["status"], "checks": report.as_json()["checks"], "smoke": report.as_json()}
            if report
            else {}
        )
        print_json({**vars(built), **smoke_keys, "findings": [finding.as_json() for finding in findings]})
    elif report:
        print_report(report)
    return int(report is not None and not report.passed)


def _smoke(built: BuiltImage | BuiltPrefix, device: str | None, timeout: float, settings: Settings) -> SmokeReport:
    if isinstance(built, BuiltPrefix):
        return api.smoke(prefix=built.prefix, device=device, timeout=timeout, settings=settings)
    return api.smoke(image=built.image, device=device, timeout=timeout, settings=replace(settings, engine=built.engine))


def _summary(built: BuiltImage | BuiltPrefix) -> str:
    state = "Up to date:" if built.up_to_date else "Built"
    if isinstance(built, BuiltImage):
        return f"{state} {built.image} ({built.digest[:19]})"
    return f"{state} {built.prefix}\nUse it with: source {shlex.quote(str(built.prefix / 'bin/activate'))}"
