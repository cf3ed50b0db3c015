from __future__ import annotations

from dataclasses import asdict
from typing import Any

import click

from envtool.cli import options
from envtool.cli.output import print_json, print_table
from envtool.errors import InputError
from envtool.recipe.model import Recipe
from envtool.settings import load_settings
from envtool.workspace import Workspace


@click.command("list")
@options.as_json
def command(as_json: bool) -> None:
    """The recipes, and the evidence for each.

    "paired" means that the vendor pairs these versions, "built" that the recipe was built, and "ran on" that
    inference passed on that hardware. `envtool show` gives the details.

    \b
    Example:
      envtool list
    """
    loader = Workspace(load_settings()).recipes
    recipes = []
    for path in loader.paths().values():
        try:
            recipes.append(loader.load(path))
        except InputError as error:  # one broken file should not hide the rest
            click.echo(f"left out: {error.message}", err=True)
    if as_json:
        print_json({"recipes": [describe(recipe) for recipe in recipes]})
    else:
        rows = [(recipe.name, recipe.device, recipe.evidence.summary) for recipe in recipes]
        print_table(rows, header=("RECIPE", "DEVICE", "EVIDENCE"))


def describe(recipe: Recipe) -> dict[str, Any]:
    return {
        "name": recipe.name,
        "description": recipe.description,
        "path": str(recipe.path),
        "extends": recipe.parent.name if recipe.parent else None,
        "device": recipe.device,
        "platforms": [str(platform) for platform in recipe.platforms],
        "os": recipe.os.name,
        "python": recipe.python_version,
        "stack": dict(recipe.stack),
        "nnal": recipe.nnal,
        "chip": recipe.chip or None,
        "chips": recipe.chips,
        "drivers": recipe.drivers,
        "pip": recipe.pip,
        "apt": recipe.apt,
        "env": dict(recipe.env),
        "suites": recipe.required_suites,
        "evidence": asdict(recipe.evidence),
    }
