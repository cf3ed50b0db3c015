"""From YAML to a frozen Recipe."""
