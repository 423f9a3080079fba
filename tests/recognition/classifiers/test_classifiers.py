"""Options, and what sets single classifiers apart."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kinegest.errors import KinegestError
from kinegest.lab.evaluation.comparison import compare
from kinegest.lab.evaluation.splits import SplitPlan
from kinegest.lab.evaluation.take_set import TakeSet
from kinegest.lab.evaluation.trials import ClassifierConfig
from kinegest.recognition.classifiers.knn import vote_weights
from kinegest.recognition.classifiers.registry import CLASSIFIERS, make_classifier, options_of
from kinegest.skeleton import Joint, Take
from kinegest.storage.formats import read_takes


def strokes(*steps):
    path = np.cumsum(np.repeat(steps, 30, axis=0), axis=0) / 100 + 1
    return Take.of_joints([Joint.HAND_RIGHT], path[:, None])


def test_text_becomes_the_declared_type():
    typed = {"k": "3", "p": 2, "distance": " Manhattan", "weighted": "false", "pca": "None"}
    settings = make_classifier("knn", typed).get_params()
    expected = {"k": 3, "p": 2.0, "distance": "manhattan", "weighted": False, "pca": None}
    assert settings == {**expected, "seed": 0}


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("nn", {}, "No classifier 'nn'. Choose from: cnc, svm"),
        ("knn", {"kk": 1}, "knn has no option 'kk'. Choose from: k, distance, p, weighted, pca."),
        ("knn", {"k": 0}, "knn: k must be a whole number from 1 up to 1000, not '0'."),
        ("knn", {"k": 1.5}, "k must be a whole number"),
        ("knn", {"weighted": "maybe"}, "must be true or false"),
        ("knn", {"distance": "near"}, "must be one of .*mahalanobis"),
        ("dtw", {"pca": 95}, "pca must be a number above 0 and below 1, or none, not '95'."),
        ("svm", {"c": float("nan")}, "c must be a number"),
    ],
)
def test_a_bad_option_is_told_what_is_allowed(name, options, message):
    with pytest.raises(KinegestError, match=message):
        make_classifier(name, options)


@given(st.data(), st.none() | st.booleans() | st.integers() | st.floats() | st.text())
def test_any_value_gives_a_classifier_or_our_error(data, value):
    name = data.draw(st.sampled_from(list(CLASSIFIERS)))
    option = data.draw(st.sampled_from(list(options_of(name))))
    try:
        assert make_classifier(name, {option: value}).seed == 0
    except KinegestError as error:
        assert f"{option} must be" in str(error)


def test_the_classic_cnc_is_blind_to_order_and_ours_is_not():
    up, right, down = (0, 1, 0), (1, 0, 0), (0, -1, 0)
    taught = [strokes(up, right, down), strokes(down, right, right)]
    labels = ["same strokes", "same beginning"]
    reordered = [strokes(down, right, up)]
    assert make_classifier("cnc-classic").fit(taught, labels).predict(reordered) == ["same strokes"]
    assert make_classifier("cnc").fit(taught, labels).predict(reordered) == ["same beginning"]


@pytest.mark.parametrize("options", [{"points": "none"}, {"points": 2}, {"drop": 30}])
def test_the_classic_cnc_at_the_edges_of_its_settings(options):
    taught = [strokes((0, 1, 0)), strokes((1, 0, 0))]
    classifier = make_classifier("cnc-classic", options).fit(taught, ["up", "right"])
    assert list(classifier.predict([taught[1], taught[0][:4]])) == ["right", "up"]


@pytest.mark.parametrize(
    "distance", ["euclidean", "manhattan", "chebyshev", "minkowski", "mahalanobis"]
)
@pytest.mark.parametrize("n_takes", [1, 3])
def test_knn_with_each_distance(distance, n_takes, takes):
    taught = [take for group in takes.values() for take in group[:n_takes]]
    classifier = make_classifier("knn", {"distance": distance, "weighted": False})
    classifier.fit(taught, np.repeat(list(takes), n_takes))
    assert list(classifier.predict([group[3] for group in takes.values()])) == list(takes)


def test_knn_weights_can_overrule_the_majority():
    weights = vote_weights(np.array([[1.0, 2, 5], [3, 3, 3]]))
    assert weights.tolist() == [[1, 0.75, 0], [1, 1, 1]]
    vectors, codes, point = np.array([[0.0], [4], [5]]), np.array([0, 1, 1]), np.array([[1.0]])
    for weighted, winner in ((True, 0), (False, 1)):
        classifier = make_classifier("knn", {"k": 3, "weighted": weighted})
        classifier.classes_ = np.array(["near", "many"])
        classifier.fit_vectors(vectors, codes)
        assert classifier.predict_vectors(point) == [winner]


def test_the_rules_of_a_tree_name_joints_and_gestures():
    tree = make_classifier("tree").fit([strokes((0, 1, 0)), strokes((0, -1, 0))], ["up", "down"])
    assert " y at " in tree.rules()
    assert all(word in tree.rules() for word in ("hand_right", "class: up", "class: down"))


def test_the_classic_cnc_on_real_letters(real_data):
    take_set = TakeSet.of_people(read_takes(real_data / "lnhg"))
    comparison = compare(
        take_set, [ClassifierConfig("cnc-classic")], SplitPlan(takes=3, rounds=20), jobs=1
    )
    assert comparison.results[0].accuracy >= 93
