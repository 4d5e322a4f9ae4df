"""The `shape-style` command: arguments, model files, progress and pictures."""
