"""Operators that say what the user must do first."""

from collections.abc import Callable

from bpy.types import Context

from ...scene.workbench.bench import Roles, bench
from ...scene.workbench.roles import NO_ROLES, roles_of
from ..job_operator import JobOperator


class Explained:
    """For operators that start no job. A subclass writes `obstacle`."""

    poll_message_set: Callable[[str], None]

    @classmethod
    def obstacle(cls, _context: Context) -> str | None:
        raise NotImplementedError

    @classmethod
    def poll(cls, context: Context) -> bool:
        if obstacle := cls.obstacle(context):
            cls.poll_message_set(obstacle)
        return obstacle is None


class PairOperator(JobOperator):
    """Starts a job on an exemplar and one target."""

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        return None if roles_of(context) else NO_ROLES

    def roles(self, context: Context) -> Roles:
        roles = roles_of(context)
        assert roles, "the poll checks that"
        return roles


def overlay_obstacle(context: Context) -> str | None:
    if not bench.is_live:
        return "Click Segment or Show Compatibility first"
    return None if context.mode == "OBJECT" else "Return to Object Mode"
