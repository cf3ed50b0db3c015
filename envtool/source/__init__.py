"""Source builds: plan, preflight, run and verify."""
