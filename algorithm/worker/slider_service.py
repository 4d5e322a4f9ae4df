"""The worker's side of Add Sliders and Match Exemplar."""

from ..geometry.errors import InputError
from ..geometry.mesh import Mesh
from ..pipeline.slider_results import SlidersRequest
from ..pipeline.sliders import find_sliders, match_exemplar
from ..pipeline.validation import validate
from .messages import Status
from .server import Client
from .shape_cache import ShapeCache

REQUESTS: tuple[type, ...] = (SlidersRequest,)


def answer(request: SlidersRequest, cache: ShapeCache, client: Client) -> object:
    client.send(Status("Measuring the model", 0.2))
    if request.exemplar is None:
        return find_sliders(request.model, request.settings, cache.shape)
    if not isinstance(request.model, Mesh):
        raise InputError("matching needs faces to measure, and the model has only points")
    validate(request.model)  # A refusal must not wait for the exemplar's analysis.
    settings = request.settings, request.exemplar_settings
    return match_exemplar(request.exemplar, request.model, *settings, cache.shape)
