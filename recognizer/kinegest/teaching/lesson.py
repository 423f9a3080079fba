"""The hands-free lesson: it asks for each take of a gesture, and finds its start and end."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kinegest.recognition.preprocessing.hands import hands_in
from kinegest.recognition.preprocessing.layout import Layout
from kinegest.recognition.preprocessing.movement import has_movement, trim_stillness
from kinegest.rig import HANDS
from kinegest.skeleton import N_JOINTS, Body, Take
from kinegest.synthetic.hand import hand_take
from kinegest.teaching.attempt import judge_movement, judge_pose, motion_in_metres, walked_m
from kinegest.teaching.cue import DEFAULT_TAKES, Cue, Phase, Problem
from kinegest.teaching.dial_attempt import goes_the_same_way, judge_dial
from kinegest.teaching.exercise_attempt import is_same_exercise, judge_exercise
from kinegest.teaching.likeness import resembles
from kinegest.teaching.pace import BEAT_S, Pace
from kinegest.teaching.strokes import StrokeWatch

MAX_PROBLEMS_IN_A_ROW = 5

_SETTLE_S = 0.6
"""How long a person keeps still before the countdown. Less starts it as they walk in."""
_SETTLED_M = 0.15
"""How far a joint may move meanwhile."""
_PATIENCE_S = 3.0
"""After this long, it is enough that they stay in their place."""
_STRAYED_M = 0.25
"""Moving this far over the floor stops the countdown."""
_EARLY_START_S = 0.7
"""A gesture may begin this long before the signal. More takes in the getting ready."""
_DROPOUT_S = 0.35
"""Someone who is unseen for longer is lost. More keeps a take with a hole in it."""
_JUDGING_S = 0.09
"""How often a try is judged. Judging every frame would cost three times as much."""
_PROBLEM_SHOWN_S = 2.5
"""The least time for reading why a take is asked for again."""


class Lesson:
    """Collects the takes of one gesture from a stream. It needs no thread and no wall clock.

    Parameters
    ----------
    n_takes : int
        How many to ask for. After five problems in a row the lesson ends with those it has.
    pose : bool
        Ask for a held pose, not a movement.
    dial : bool
        Ask for a dial's path, from its lowest setting to its highest.
    exercise : bool
        Ask for a whole repetition, out and back.
    taught : sequence of Take
        The gesture's earlier takes, which the new ones should resemble.
    pace : Pace
        The countdown, the rest between takes and the smallest movement.

    Attributes
    ----------
    cue : Cue
    takes : tuple of Take
        The new takes so far, trimmed.
    """

    def __init__(
        self,
        n_takes: int = DEFAULT_TAKES,
        *,
        pose: bool = False,
        dial: bool = False,
        exercise: bool = False,
        taught: Sequence[Take] = (),
        pace: Pace = Pace(),  # noqa: B008 (frozen)
    ) -> None:
        self.cue = Cue(Phase.ABSENT, n_takes, pose, dial=dial, exercise=exercise)
        self.takes: tuple[Take, ...] = ()
        self._taught = tuple(taught)
        self._pace = pace
        self._rest_ends_s = -math.inf
        self._odd_one: Take | None = None
        self._n_problems = 0
        self._moments: deque[tuple[float, Body | None]] = deque()
        self._strokes = StrokeWatch()
        self._person_id: int | None = None
        self._now_s = self._seen_s = self._since_s = self._judged_s = -math.inf

    def step(self, time: float, body: Body | None) -> Cue:
        """Take in the person in control, or None for nobody, at the next frame's time."""
        if self.cue.phase is Phase.OVER or time == self._now_s:
            return self.cue
        stroke = self._strokes.push(time, body)
        is_movement = not (self.cue.pose or self.cue.dial or self.cue.exercise)
        if stroke is not None and is_movement:
            self._consider_stroke(stroke)
        if self._strokes.is_over:
            return self.cue
        # At a desk, a swipe may take the hand out of the picture, and the person with it.
        if body is None and is_movement and self.cue.phase is Phase.GO:
            body = self._without_hands()
        unbroken = time > self._now_s and time - self._seen_s <= _DROPOUT_S
        if not unbroken or (body is not None and body.id != self._person_id):
            self._lose_sight(time)
        self._now_s = time
        self._moments.append((time, body))
        if body is not None:
            self._person_id, self._seen_s = body.id, time
            self._advance()
        return self.cue

    def _without_hands(self) -> Body | None:
        """The latest person with nothing in view, if they are at a desk."""
        latest = self._moments[-1][1]
        if latest is None or not latest.at_desk:
            return None
        return Body(np.full((N_JOINTS, 3), np.nan), latest.id, rig=HANDS)

    def _lose_sight(self, time: float) -> None:
        self._moments.clear()
        if time < self._now_s:
            self._rest_ends_s = -math.inf
        self._now_s, self._seen_s, self._judged_s = time, -math.inf, -math.inf
        if self.cue.phase is Phase.GO:
            self._ask_again(Problem.LOST)
        elif self.cue.phase is not Phase.OVER:
            self._enter(Phase.ABSENT)

    def _advance(self) -> None:
        phase, elapsed_s = self.cue.phase, self._now_s - self._since_s
        is_resting = self._now_s < self._rest_ends_s
        if phase is Phase.ABSENT or (phase in (Phase.KEPT, Phase.AGAIN) and not is_resting):
            self._enter(Phase.SETTLING)
        elif phase is Phase.COUNTING:
            self._count(elapsed_s)
        if self._now_s - self._judged_s >= _JUDGING_S:
            self._judged_s = self._now_s
            # Leaving the view does not cut a rest short.
            if self.cue.phase is Phase.SETTLING and not is_resting:
                self._await_stillness()
            elif self.cue.phase is Phase.GO:
                self._judge()
        if self.cue.phase not in (Phase.COUNTING, Phase.GO):
            self._forget_before(self._now_s - 2 * _SETTLE_S)

    def _await_stillness(self) -> None:
        if self.cue.by_strokes and self._now_s - self._since_s < _PATIENCE_S:
            return
        if self._now_s - self._moments[0][0] < _SETTLE_S:
            return
        since_s = self._now_s - _SETTLE_S
        motion = motion_in_metres(
            Take.of_bodies(each for each in self._moments if each[0] >= since_s)
        )
        # A tremor, or a limb that the sensor keeps misplacing, must not hold the lesson up.
        waited = self._now_s - self._since_s > _PATIENCE_S and walked_m(motion) < _SETTLED_M
        if waited or motion.reaches().max() < _SETTLED_M:
            self._forget_before(self._now_s)
            self._enter(Phase.COUNTING, count=self._pace.count_from)

    def _count(self, elapsed_s: float) -> None:
        count = self._pace.count_from - int(elapsed_s / BEAT_S)
        if count == self.cue.count:
            return
        if walked_m(motion_in_metres(Take.of_bodies(self._moments))) > _STRAYED_M:
            self._enter(Phase.SETTLING)
        elif count > 0:
            self.cue = replace(self.cue, count=count)
        else:
            self._forget_before(self._now_s - _EARLY_START_S)
            self._enter(Phase.GO)

    def _judge(self) -> None:
        seen = Take.of_bodies(self._moments)
        if self.cue.dial:
            verdict = judge_dial(seen, self._since_s)
        elif self.cue.exercise:
            verdict = judge_exercise(seen, self._since_s, self._pace.smallest_m)
        elif self.cue.pose:
            verdict = judge_pose(seen, self._since_s)
        else:
            verdict = judge_movement(seen, self._since_s, self._pace.smallest_m)
        if verdict is not None:
            self._strokes.forget()
        if isinstance(verdict, Problem):
            self._ask_again(verdict)
        elif verdict is not None:
            self._consider(verdict)

    def _consider_stroke(self, stroke: Take) -> None:
        # A whole body that has waited for the signal and then goes has only been lost.
        if self.cue.phase is Phase.GO and Layout.of([stroke]).body_frame:
            return
        self.cue = replace(self.cue, by_strokes=True)
        if has_movement(stroke):
            self._consider(trim_stillness(stroke))
        else:
            self._ask_again(Problem.NO_STROKE)

    def _consider(self, take: Take) -> None:
        odd_one = self._odd_one
        siblings = [*self._taught, *self.takes]
        if not siblings or self._is_like(take, siblings):
            self._keep((*self.takes, take))
        elif len(self.takes) < 2 and odd_one and self._is_like(take, [odd_one]):
            # Two tries that agree outvote what came before: that was the slip, or another style.
            self._taught = ()
            self._keep((odd_one, take)[-self.cue.n_wanted :])
        else:
            self._odd_one = take
            self._ask_again(Problem.UNLIKE)

    def _is_like(self, take: Take, siblings: Sequence[Take]) -> bool:
        if self.cue.exercise:
            return is_same_exercise(take, siblings)
        if self.cue.dial:
            return goes_the_same_way(take, siblings)
        return resembles(take, siblings, pose=self.cue.pose)

    def _keep(self, takes: tuple[Take, ...]) -> None:
        self.takes, self._odd_one, self._n_problems = takes, None, 0
        is_of_limbs = self.cue.dial or self.cue.exercise
        by_fingers = not is_of_limbs and bool(hands_in(takes[-1], pose=self.cue.pose))
        self.cue = replace(self.cue, n_kept=len(self.takes), problem=None, by_fingers=by_fingers)
        self._enter(Phase.OVER if len(self.takes) == self.cue.n_wanted else Phase.KEPT)

    def _ask_again(self, problem: Problem) -> None:
        self._n_problems += 1
        self.cue = replace(self.cue, problem=problem)
        self._enter(Phase.OVER if self._n_problems == MAX_PROBLEMS_IN_A_ROW else Phase.AGAIN)

    def _enter(self, phase: Phase, count: int = 0) -> None:
        self.cue = replace(self.cue, phase=phase, count=count)
        self._since_s = self._now_s
        if phase in (Phase.KEPT, Phase.AGAIN):
            least_s = _PROBLEM_SHOWN_S if phase is Phase.AGAIN else 0.0
            self._rest_ends_s = self._now_s + max(self._pace.rest_s, least_s)

    def _forget_before(self, time: float) -> None:
        while self._moments[0][0] < time:
            self._moments.popleft()


def compile_lesson() -> None:
    """Load or compile what a lesson computes with, so that it never stalls in mid-take."""
    take = Take(np.random.default_rng(0).random((10, N_JOINTS, 3)))
    resembles(take, [take], pose=False)
    is_same_exercise(take, [take])
    hand = hand_take([(0, "open"), (0.3, "fist")])
    for pose in (False, True):
        resembles(hand, [hand], pose=pose)
