"""Which objects and files make a model, and reading one."""
