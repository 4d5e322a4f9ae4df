"""Learning the order of alternatives from blind grades."""
