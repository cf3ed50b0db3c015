"""From a Recipe to a Lock, and from a Lock to files in the cache."""
