import pytest

from kinegest.errors import KinegestError
from kinegest.gesture import Gesture, GestureSettings
from kinegest.lab.evaluation import trials
from kinegest.lab.evaluation.comparison import compare
from kinegest.lab.evaluation.results import Confusion
from kinegest.lab.evaluation.splits import SplitMethod, SplitPlan, can_be_tested
from kinegest.lab.evaluation.take_set import TakeSet
from kinegest.lab.evaluation.trials import ClassifierConfig, configs_of
from kinegest.synthetic import gesture_take, pose_take, still_take


def test_a_misfiled_take_shows_as_a_confusion(muddled):
    take_set = TakeSet.of_people(muddled)
    (result,) = compare(
        take_set, [ClassifierConfig("bayes")], SplitPlan(SplitMethod.LEAVE_ONE_OUT)
    ).results
    assert result.matrix().tolist() == [[4, 0, 0], [0, 4, 0], [0, 1, 4]]
    assert result.accuracy == pytest.approx(100 * 12 / 13)
    assert result.confusions() == [Confusion("swipe_right", "swipe_left", 1, 20.0)]
    mistaken, rival = result.example(result.confusions()[0])
    assert mistaken is take_set.takes[-1]
    assert rival in take_set.takes[4:8]


def test_figures_do_not_depend_on_the_number_of_processes(muddled):
    def guesses(jobs):
        plan = SplitPlan(takes=1, rounds=6, seed=4)
        comparison = compare(
            TakeSet.of_people(muddled), [ClassifierConfig("tree")], plan, jobs=jobs
        )
        return [trial.guesses.tolist() for trial in comparison.results[0].trials]

    assert guesses(1) == guesses(2)


def test_a_stump_is_found_worse(takes):
    configs = [ClassifierConfig("tree", {"depth": 1}), ClassifierConfig("dtw")]
    comparison = compare(TakeSet.of_people(takes), configs, SplitPlan(rounds=20), curve=True)
    stump, dtw = comparison.results
    assert comparison.ranking == [dtw, stump]
    assert (dtw.p_value, dtw.curve) == (None, {1: 100, 2: 100, 3: 100})
    assert stump.p_value < 0.05
    assert max(stump.curve.values()) < 67


def test_a_search_picks_the_better_value_without_seeing_the_test_takes(takes, monkeypatch):
    seen, run_trial = set(), trials.run_trial

    def spy(take_set, config, split, seed):
        seen.update(split.train, split.test)
        return run_trial(take_set, config, split, seed)

    monkeypatch.setattr(trials, "run_trial", spy)
    config = ClassifierConfig("tree", {"pca": 0.9}, search={"depth": [1, 3]})
    (result,) = compare(TakeSet.of_people(takes), [config], SplitPlan(SplitMethod.HOLDOUT)).results
    assert seen == set(result.trials[0].split.train)
    assert result.best_options == {"pca": 0.9, "depth": 3}


def test_a_search_refuses_one_training_take(takes):
    with pytest.raises(KinegestError, match="two training takes"):
        compare(
            TakeSet.of_people(takes),
            [ClassifierConfig("knn", search={"k": [1, 2]})],
            SplitPlan(takes=1),
        )


def test_an_option_goes_to_the_classifiers_that_have_it():
    knn, dtw = configs_of(["knn", "dtw", "knn"], {"k": 3, "pca": 0.9}, {"band": [1, 2]})
    assert (knn.title, knn.search) == ("knn k=3 pca=0.9", {})
    assert (dtw.title, dtw.search) == ("dtw pca=0.9", {"band": [1, 2]})


def test_progress_counts_up_and_can_stop_the_work(takes):
    reports = []

    def progress(done, total):
        reports.append((done, total))
        if done == 2:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        compare(
            TakeSet.of_people(takes),
            [ClassifierConfig("dtw")],
            SplitPlan(rounds=9),
            progress=progress,
        )
    assert reports == [(0, 9), (1, 9), (2, 9)]


def test_a_gesture_with_one_take_is_reported_as_untested(takes):
    take_set = TakeSet.of_people({**takes, "push": [gesture_take("push")]})
    assert compare(
        take_set, [ClassifierConfig("dtw")], SplitPlan(rounds=2), curve=True
    ).untested == ["push"]


def test_a_take_without_movement_is_named(takes):
    with pytest.raises(KinegestError, match="Take 1 of 'rest' by person 2 holds no movement"):
        TakeSet.of_people(takes, {"rest": [still_take(1)]})


def test_poses_are_left_out_and_a_test_needs_two_movements_and_a_spare_take(muddled):
    gestures = [Gesture(name, group) for name, group in muddled.items()]
    pose = Gesture("pose", [pose_take("hands_up")] * 2, GestureSettings(pose=True))
    assert k_fold_accuracy([*gestures, pose], "bayes") == pytest.approx(100 * 12 / 13)
    assert not can_be_tested([gestures[0], pose])
    assert not can_be_tested([Gesture(g.name, g.takes[:1]) for g in gestures])


def k_fold_accuracy(gestures, classifier):
    found = compare(
        TakeSet.of_gestures(gestures), [ClassifierConfig(classifier)], SplitPlan(SplitMethod.K_FOLD)
    )
    return found.results[0].accuracy


def test_either_hand_is_learned_as_a_model_learns_it():
    names, settings = ("swipe_left", "swipe_right", "swipe_up"), GestureSettings(either_hand=True)
    gestures = [
        Gesture(name, [gesture_take(name, hand=hand) for hand in ("left", "right")], settings)
        for name in names
    ]
    assert k_fold_accuracy(gestures, "dtw") == 100
