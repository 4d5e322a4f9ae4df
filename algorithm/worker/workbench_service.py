"""The worker's answers to the workbench."""

from ..parts.shape import Shape
from ..pipeline.validation import validate
from ..pipeline.workbench.api import Stepper, compatibility, read_finishes, segment
from ..pipeline.workbench.marked import blaming
from ..pipeline.workbench.requests import (
    CompatibilityRequest,
    FinishesRequest,
    Listed,
    MarkedModel,
    SegmentRequest,
    Stepped,
    StepRequest,
)
from .messages import Status
from .server import Client
from .shape_cache import ShapeCache

REQUESTS = (SegmentRequest, FinishesRequest, CompatibilityRequest, StepRequest)
ANALYSIS_SHARE = 0.4


def answer(
    request: SegmentRequest | FinishesRequest | CompatibilityRequest | StepRequest,
    cache: ShapeCache,
    client: Client,
) -> object:
    def shape(model: MarkedModel, done: float) -> Shape:
        client.send(Status(f"Analyzing {model.name}", done))
        with blaming(model.name):
            return cache.shape(model.mesh, model.overrides)

    def progress(stage: str, done: float) -> None:
        client.send(Status(stage, ANALYSIS_SHARE + (1 - ANALYSIS_SHARE) * done))

    if isinstance(request, SegmentRequest | FinishesRequest):
        analysed = shape(request.model, 0.0)
        with blaming(request.model.name):
            read = segment if isinstance(request, SegmentRequest) else read_finishes
            return read(analysed, request.model.marks)
    with blaming(request.target.name):
        validate(request.target.mesh)  # A refusal must not wait for the exemplar's analysis.
    shapes = shape(request.exemplar, 0.0), shape(request.target, ANALYSIS_SHARE / 2)
    marks = request.exemplar.marks, request.target.marks
    progress("Matching parts", 0.0)
    if isinstance(request, CompatibilityRequest):
        return compatibility(*shapes, request.preset, *marks)
    return _step(Stepper(*shapes, request.settings, request.steps, *marks, progress), request)


def _step(stepper: Stepper, request: StepRequest) -> Stepped | Listed:
    if request.action == "apply" and (step := request.step or stepper.best()):
        stepper.apply(step)
    elif not (request.action == "show" or (request.action == "finish" and stepper.finish())):
        return _list(stepper)
    return Stepped(stepper.steps, stepper.result(), tuple(stepper.left_out))


def _list(stepper: Stepper) -> Listed:
    choices = stepper.choices()
    if choices.accepted:  # The likeliest next step is built ahead.
        stepper.apply(choices.accepted[0].step)
        stepper.result()
    return Listed(choices, tuple(stepper.left_out))
