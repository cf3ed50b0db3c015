"""docs/troubleshooting.md, from the catalogue."""

import re


def page(catalog):
    def plain(text):
        return re.sub(r"\{(\w+)\}", lambda match: match[1].upper(), text).replace("<", "\\<")

    parts = [
        "# Troubleshooting\n\n<!-- Written by `nox -s generate`. -->\n"
        "The causes that findings name, by id. [`doctor` and `diagnose`](diagnosing.md) find them."
    ]
    for cause in sorted(catalog.causes.values(), key=lambda cause: cause.id):
        english, chinese = f"{cause.summary} Fix: {cause.fix}", f"{cause.summary_zh}解决方法：{cause.fix_zh}"
        parts.append(f"## {cause.id}\n\n{plain(english)}\n\n{plain(chinese)}")
    return "\n\n".join(parts) + "\n"
