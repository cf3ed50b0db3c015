"""What several commands share."""

from __future__ import annotations

from contextlib import suppress

import click
from click.shell_completion import CompletionItem

from envtool.cli.display import Display, new_display
from envtool.errors import EnvtoolError
from envtool.progress import reporting_to
from envtool.settings import ENGINES, LANGUAGES, load_settings


def complete_recipe(context: click.Context, parameter: click.Parameter, start: str) -> list[CompletionItem]:
    """The known recipes that begin so, or else files."""
    from envtool.workspace import Workspace

    names: list[str] = []
    with suppress(EnvtoolError, OSError):  # the command itself will say what is wrong
        names = sorted(name for name in Workspace(load_settings()).recipes.paths() if name.startswith(start))
    return [CompletionItem(name) for name in names] or [CompletionItem(start, type="file")]


recipe = click.argument("recipe", shell_complete=complete_recipe)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
platform = click.option("--platform", metavar="P", help="linux/amd64 or linux/arm64. Default: the native one.")
chip = click.option("--chip", help="Whose kernels to use: 910b (Atlas A2), 910 (first generation), 310p, a3.")
engine = click.option("--engine", type=click.Choice(ENGINES), help="Default: the first that answers.")
lang = click.option("--lang", type=click.Choice(LANGUAGES), help="For causes and fixes. Default: the locale's.")
offline = click.option("--offline", is_flag=True, help="Use the cache only.")
allow_incompatible = click.option("--allow-incompatible", is_flag=True, help="Go on although `check` says no.")
accept_eula = click.option("--accept-eula", is_flag=True, help="Accept Huawei's licence for its installers.")
sources = click.option(
    "--source", "sources", metavar="[NAME=]DIR", multiple=True, help="Compile this tree. It is copied, never changed."
)
jobs = click.option("-j", "--jobs", metavar="N", type=click.IntRange(1), help="Default: what cores and memory allow.")


def show_progress() -> Display:
    """For the rest of this command."""
    display = new_display()
    click.get_current_context().with_resource(reporting_to(display))
    return display
