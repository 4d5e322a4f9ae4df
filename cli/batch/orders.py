"""The old names of `tasks`. Delete this once `restyler` imports them from there."""

from .tasks import Bytes, Delivery, Drawing, Model, failed
from .tasks import Task as Order

__all__ = ["Bytes", "Delivery", "Drawing", "Model", "Order", "failed"]
