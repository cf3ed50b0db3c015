"""Compiles a recipe, smokes its image, and compiles it again in a clean tree.

Stopped early, it goes on next time. The ratio holds only for a run that began with an empty ccache.
"""

import sys

from envtool import api
from envtool.cli.display import new_display
from envtool.progress import reporting_to


def main(recipe):
    (first,) = api.compile(recipe)
    report = api.smoke(image=api.build(recipe).image)
    assert report.passed, report.findings
    (again,) = api.compile(recipe, clean=True)
    cold, warm = first.record["seconds"], again.record["seconds"]
    print(f"{recipe}: {cold} s, and {warm} s in a clean tree with ccache warm: {cold / warm:.1f} times faster")


if __name__ == "__main__":
    with reporting_to(new_display()):
        main(sys.argv[1])
