"""Feature curves, and the boards and turnings that they bound (sections 4 and 7)."""
