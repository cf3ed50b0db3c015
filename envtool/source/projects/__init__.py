"""How each project is built, and how its source tree is read."""
