"""Assets for a game engine: LODs and collision hulls at Keep, and Bake to One Material."""
