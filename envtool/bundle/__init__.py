"""One file that carries a recipe across an air gap."""
