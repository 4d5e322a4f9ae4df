"""Many targets in one run: their files, their processes, resuming, and the contact sheet."""
