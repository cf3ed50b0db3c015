from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from envtool import api
from envtool.cli import options
from envtool.cli.output import coloured, print_findings, print_json, print_table
from envtool.host.cards import DeviceRequest
from envtool.settings import load_settings
from envtool.smoke.report import SmokeReport
from envtool.smoke.runner import DEFAULT_TIMEOUT


def _device(context: click.Context, parameter: click.Parameter, text: str | None) -> str | None:
    """Refuse a misspelt device now, not after an hour of building."""
    try:
        return text and str(DeviceRequest.parse(text))
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


device_option = click.option(
    "--device", metavar="D", callback=_device, help="npu, cuda or cpu; npu:N for one card. Default: the recipe's."
)
timeout_option = click.option(
    "--timeout",
    metavar="S",
    type=click.FloatRange(0, 10**6, min_open=True),
    default=DEFAULT_TIMEOUT,
    help=f"Seconds for each suite. Default: {DEFAULT_TIMEOUT}.",
)


@click.command("smoke")
@click.argument("recipe", required=False)
@device_option
@click.option("--image", metavar="I", help="Test this local image.")
@click.option("--prefix", metavar="DIR", type=Path, help="Test this prefix.")
@click.option("--python", metavar="EXE", help="Test this Python.")
@click.option("--suite", "suites", metavar="S", multiple=True, help="Run only this suite: torch or onnxruntime.")
@timeout_option
@options.engine
@options.as_json
def command(recipe: str | None, engine: str | None, as_json: bool, **choices: Any) -> int:
    """Run real inference, check where it ran, and compare the values.

    With no target, it tests your Python if that has a framework for the device, and else what was last built here.

    \b
    Examples:
      envtool smoke --device npu
      envtool smoke --image vendor/cann:8.0 --device npu:3
    """
    options.show_progress()
    report = api.smoke(recipe, settings=load_settings(engine=engine), **choices)
    if as_json:
        print_json(report.as_json())
    else:
        print_report(report)
    return int(not report.passed)


def print_report(report: SmokeReport) -> None:
    print_table([(coloured(check.status), check.name, check.detail) for check in report.checks])
    print_findings(report.findings)
    if report.passed:
        click.echo(f"{coloured('PASS')}: inference ran on {report.device} in {report.target}.")
    else:
        click.echo(f"{coloured('FAIL')}: no proof of inference on {report.device} in {report.target}.")
        click.echo(f"The full log is {report.log}", err=True)
