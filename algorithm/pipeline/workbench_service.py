from typing import Any

from .serving import Client
from .shape_cache import ShapeCache

REQUESTS: tuple[type, ...] = ()


def answer(request: Any, cache: ShapeCache, client: Client) -> object:
    raise NotImplementedError
