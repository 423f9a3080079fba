from kinegest.exercises.plan import PlanItem
from kinegest.exercises.workout import GIVING_UP_S, Stage, Workout

SQUATS = PlanItem(gesture="squat", sets=2, repetitions=2, rest_s=10)
WALL_SIT = PlanItem(gesture="wall sit", sets=1, hold_s=20)


def state(workout):
    return workout.stage, workout.item.gesture, workout.set_number, workout.count


def test_it_moves_through_sets_and_rests_by_itself():
    workout = Workout([SQUATS, WALL_SIT])
    workout.note_repetition("squat", 1)
    workout.note_repetition("wall sit", 2)
    assert state(workout) == (Stage.WORK, "squat", 1, 1)
    workout.note_repetition("squat", 3)
    workout.note_repetition("squat", 4)
    workout.step(5.5)
    assert (*state(workout), workout.rest_left_s) == (Stage.REST, "squat", 2, 0, 8)
    workout.step(13)
    for now in (14, 15):
        workout.note_repetition("squat", now)
    workout.step(25)
    assert state(workout) == (Stage.WORK, "wall sit", 1, 0)


def test_a_timed_hold_counts_seconds_and_keeps_them_through_a_break():
    workout = Workout([WALL_SIT])
    for now, held_s in ((1, 0.5), (13, 12.5), (14, 0), (19, 3)):
        workout.step(now, held_s)
    workout.note_repetition("wall sit", 19)
    assert (workout.stage, workout.count) == (Stage.WORK, 15)
    workout.step(25, 9)
    assert (workout.stage, workout.made) == (Stage.OVER, [20])


def test_someone_who_cannot_finish_a_set_is_moved_on_but_nobody_is_hurried_to_begin():
    workout = Workout([SQUATS])
    workout.step(1000)
    workout.note_repetition("squat", 1001)
    workout.step(1000 + GIVING_UP_S)
    assert workout.stage is Stage.WORK
    workout.step(1002 + GIVING_UP_S)
    assert (workout.stage, workout.made) == (Stage.REST, [1, 0])
