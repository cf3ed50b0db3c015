"""Files for other tools: SBOMs, pipelines, Kubernetes, Compose and dev containers."""
