"""Facts about a machine, and how a container gets its devices."""
