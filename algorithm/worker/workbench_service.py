"""The worker's answers to the workbench."""

from ..parts.shape import Shape
from ..pipeline.exemplars import Exemplar
from ..pipeline.validation import validate
from ..pipeline.workbench.api import Stepper, read_finishes, segment
from ..pipeline.workbench.marked import blaming
from ..pipeline.workbench.requests import (
    FinishesRequest,
    Listed,
    MarkedModel,
    Offered,
    Order,
    SegmentRequest,
    Stepped,
    StepRequest,
)
from .messages import Status
from .server import Client
from .shape_cache import ShapeCache

REQUESTS = (SegmentRequest, FinishesRequest, StepRequest)
ANALYSIS_SHARE = 0.4


def answer(
    request: SegmentRequest | FinishesRequest | StepRequest,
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
    exemplars = [Exemplar(shape(each, 0.0), each.role, each.marks) for each in request.exemplars]
    target, marks = shape(request.target, ANALYSIS_SHARE / 2), request.target.marks
    progress("Matching parts", 0.0)
    stepper = Stepper(exemplars, target, request.settings, request.steps, None, marks, progress)
    return _obey(stepper, request.order)


def _obey(stepper: Stepper, order: Order) -> object:
    steps, refusal = order.steps, None
    match order.action:
        case "layout":
            return stepper.layout()
        case "compare":
            return stepper.compatibility(order.index)
        case "candidates":
            return Offered(order.aspect, tuple(stepper.candidates(order.aspect)))
        case "prepare":
            stepper.swap(order.aspect, steps)
            return bool(stepper.result())
        case "apply" if step := next(iter(steps), None) or stepper.best():
            stepper.apply(step)
        case "change":
            before = vars(stepper.steps[order.index]) if stepper.steps[order.index :] else {}
            wished = {name: getattr(steps[0], name) for name in ("on", "thickness", "adjustment")}
            stepper.change(order.index, **{k: v for k, v in wished.items() if v != before.get(k)})
        case "follow" if steps:
            found = stepper.follow(steps[0])
            refusal = found.refusal if found and not order.insisted else None
            if not found or refusal:
                return Stepped(stepper.steps, None, (), refusal)
            stepper.swap(order.aspect, found.steps)
        case "swap" | "follow":
            stepper.swap(order.aspect, steps)
        case "show":
            pass
        case action if action != "finish" or not stepper.finish():
            return _list(stepper)
    return Stepped(stepper.steps, stepper.result(), tuple(stepper.left_out))


def _list(stepper: Stepper) -> Listed:
    choices = stepper.choices()
    if choices.accepted:  # The likeliest next step is built ahead.
        stepper.apply(choices.accepted[0].step)
        stepper.result()
    return Listed(choices, tuple(stepper.left_out))
