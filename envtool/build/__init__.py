"""From a lock to an image or a prefix."""
