"""Long work that leaves the interface alive, and the processes that do it."""
