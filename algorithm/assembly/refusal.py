"""How any stage of an edit says that it cannot be made."""

DISTORTED = "get a part that is badly squashed or stretched"
HOLES = "show holes or the backs of faces"
IN_THE_WAY = "gain a large part that is in the way"
LOSES_A_PART = "lose a large part"
NO_NEARER = "look no more like the exemplar"
NO_PLACE = "have no place for that part"
NO_ROOM = "lose the use of a seat, top or shelf"
ONE_FOOT = "balance on one foot"
TAKEN = "change what an earlier step has changed"
WRONG_WAY = "point the wrong way"


class Refusal(Exception):
    """An edit cannot be made. The message follows "it would"."""
