"""The public functions: transfers, picking, learning, sliders and the workbench."""
