"""Whether versions fit together, and why."""
