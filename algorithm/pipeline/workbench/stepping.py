"""A transfer made one edit at a time."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from ...assembly.refusal import Refusal
from ...geometry.errors import InputError
from ...geometry.mesh import Mesh
from ...parts.shape import Shape
from ...search.trials import Solution
from ..pair import Pair
from ..results import EDIT_KINDS, SHAPE_EDITS, Alternative, Progress, Settings
from .choosing import by_gain, choices, outcomes
from .correcting import corrected
from .locating import locator
from .marked import MarkedPair, blaming, shape_of
from .marks import FINISH_STEP, Marks, Part, Step
from .replaying import edit_of, insisted, step_of
from .views import Choice, Choices

_built = lru_cache(maxsize=3)(Pair.built)
"""So that stepping back, or on to what was built ahead, costs nothing."""


class Stepper:
    """`steps` is the history, which can be saved and given to another Stepper.

    Saved steps that the marks now rule out are skipped, each with a sentence in `left_out`.
    Everything that fails raises `InputError`, and leaves the history as it was.
    """

    def __init__(
        self,
        exemplar: Mesh | Shape,
        target: Mesh | Shape,
        settings: Settings | None = None,
        steps: Sequence[Step] = (),
        exemplar_marks: Marks | None = None,
        target_marks: Marks | None = None,
        progress: Progress | None = None,
    ) -> None:
        self._settings = settings or Settings()
        self._progress = progress or (lambda stage, done: None)
        exemplar, target = shape_of(exemplar), shape_of(target)
        with blaming("the exemplar"):
            borrowed = (step.incoming for step in steps if step.incoming)
            exemplar_marks = _restoring(exemplar, exemplar_marks or Marks(), borrowed)
        with blaming("the target"):
            changed = (part for step in steps for part in step.outgoing)
            target_marks = _restoring(target, target_marks or Marks(), changed)
        preset = self._settings.preset
        self._marked = MarkedPair.of(exemplar, target, preset, exemplar_marks, target_marks)
        self._pair = self._marked.pair
        self._path: list[tuple[Step, Solution, str | None]] = []
        self.left_out: list[str] = []
        for step in steps:
            try:
                if step.kind != "finish" or self._settings.materials == "unify":
                    self.apply(step)
            except InputError as error:
                self.left_out.append(str(error))

    @property
    def steps(self) -> tuple[Step, ...]:
        return tuple(step for step, _, _ in self._path)

    def choices(self) -> Choices:
        """The next edits by gain, and the refused ones with their reasons."""
        found = outcomes(self._marked, self._solution, self._settings, self._progress)
        listed = choices(self._marked, self._solution, found)
        if step := self._finish_step():
            accepted = (*listed.accepted, Choice(step, 0.0, listed.present))
            return replace(listed, accepted=accepted, reason=None)
        return listed

    def best(self) -> Step | None:
        """The first of the accepted choices, if there is any."""
        found = outcomes(self._marked, self._solution, self._settings, self._progress)
        steps = (step_of(self._pair, each.edits[-1], each) for each in by_gain(found))
        return next(steps, None) or self._finish_step()

    def apply(self, step: Step | None = None) -> Step:
        """Makes a step, by default the best. One that the guard objects to gets a `warning`."""
        if not (step := step or self.best()):
            raise InputError(str(self.choices().reason))
        if step.kind == "finish":
            return self._refinish()
        try:
            edit = edit_of(self._pair, step)
            if obstacle := self._marked.obstacle(edit):
                raise Refusal(obstacle)
            trials, seed = self._pair.trials, self._solution
            solution, objection = insisted(trials, seed, edit)  # type: ignore[arg-type]
            if veto := self._marked.veto(solution):
                raise Refusal(veto)
        except Refusal as refusal:
            raise InputError(f"{step.words or 'That swap'}: it would {refusal}") from refusal
        is_news = objection and not any(objection == earlier for _, _, earlier in self._path)
        made = step_of(self._pair, solution.edits[-1], solution)
        made = replace(made, warning=f"The result may {objection}." if is_news else "")
        self._path.append((made, solution, objection))
        return made

    def back(self) -> Step:
        """Takes back the last step."""
        if not self._path:
            raise InputError("there is no step to take back")
        return self._path.pop()[0]

    def set_thickness(self, index: int, thickness: float) -> None:
        """Scales the cross-sections of what `steps[index]` swapped in; 1 is as first fitted."""
        steps, before = list(self.steps), self._path
        if not 0 <= index < len(steps) or steps[index].kind != "substitute":
            raise InputError("only a step that replaced a part has a thickness")
        steps[index] = replace(steps[index], thickness=thickness)
        self._path = before[:index]
        try:
            for step in steps[index:]:
                self.apply(step)
        except InputError:
            self._path = before
            raise

    def finish(self) -> int:
        """Lets the search go on from here. Returns how many steps it added."""
        marked, seed, settings = self._marked, self._solution, self._settings
        one, before = replace(settings, alternatives=1), len(self._path)
        best, _ = self._pair.search(one, self._progress, seed, marked.allows, marked.veto)
        for edit in best[0].edits[len(seed.edits) :] if best else ():
            self.apply(step_of(self._pair, edit))
        # From the middle, the search tries fewer edits than the artist has seen listed.
        while seed.edits and not best and (step := self.best()):
            self.apply(step)
        if self._finish_step():
            self._refinish()
        return len(self._path) - before

    def result(self) -> Alternative | None:
        """The target after the steps, in full detail; None before the first."""
        if not self._path:
            return None
        return self._result(self._is_refinished)

    def _result(self, refinished: bool) -> Alternative:
        edits = EDIT_KINDS if refinished else SHAPE_EDITS
        settings = replace(self._settings, edits=edits)
        return _built(self._pair, self._solution, settings, self._marked.locks)

    @property
    def _is_refinished(self) -> bool:
        return FINISH_STEP in self.steps

    def _finish_step(self) -> Step | None:
        """If it is on, is yet to be made, and has something to do."""
        if self._is_refinished or not self._settings.refinishes:
            return None
        words = self._result(refinished=True).changes[len(self._solution.assembly.changes) :]
        return replace(FINISH_STEP, words=words[-1]) if words else None

    def _refinish(self) -> Step:
        if self._is_refinished:
            raise InputError("the target has been refinished already")
        if self._settings.materials != "unify":
            raise InputError("the materials setting rules out refinishing")
        made = self._finish_step() or FINISH_STEP
        self._path.append((made, self._solution, None))
        return made

    @property
    def _solution(self) -> Solution:
        return self._path[-1][1] if self._path else self._pair.trials.start


def _restoring(shape: Shape, marks: Marks, parts: Iterable[Part]) -> Marks:
    """A step's part that this analysis did not find, as another release's may not, is put in."""
    finder = locator(corrected(shape, marks))
    lost = tuple((part,) for part in dict.fromkeys(parts) if finder.index(part) is None)
    return replace(marks, corrections=lost + marks.corrections)
