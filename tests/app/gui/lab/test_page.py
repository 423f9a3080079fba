import math

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog

from app.gui.conftest import Driver
from kinegest.gesture import Gesture
from kinegest.profile import Profile, default_folder
from kinegest.recognition.model import train
from kinegest.storage.formats import write_take
from kinegest.synthetic import Script, gesture_take
from kinegest.teaching.keeping import FolderKeeper
from kinegest_app.gui.lab import compare_tab
from kinegest_app.gui.lab.page import LabPage
from kinegest_app.gui.theme import apply_theme
from kinegest_app.gui.workspace import Workspace

QApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)

PATIENCE_MS = 240_000


@pytest.fixture
def workspace(qapp):
    if not qapp.styleSheet():
        apply_theme("dark")
    workspace = Workspace(Profile(default_folder(), write=True))
    yield workspace
    workspace.close()


@pytest.fixture
def page(qtbot, workspace):
    page = LabPage(workspace)
    qtbot.addWidget(page)
    page.resize(1000, 600)
    with qtbot.waitExposed(page, timeout=PATIENCE_MS):
        page.show()
    return page


@pytest.fixture
def finish(qtbot):
    return lambda tab: qtbot.waitUntil(lambda: tab.task is None, timeout=PATIENCE_MS)


@pytest.fixture
def tab(page, workspace, muddled):
    """The comparison, set to bayes and tree on a profile with one misfiled take."""
    for name, group in muddled.items():
        workspace.edit(lambda profile, name=name, group=group: profile.add_takes(name, group))
    for name, tick in page.compare.form.ticks.items():
        tick.setChecked(name in ("bayes", "tree"))
    page.compare.form.method.setCurrentText("Leave one out")
    page.compare.form.rounds.setValue(2)
    return page.compare


@pytest.fixture
def session(tmp_path):
    script = Script(seed=2).stand(1).gesture("swipe_left").stand(1).gesture("swipe_left").stand(1)
    write_take(tmp_path / "session.csv", script.take())
    rows = [f"{each.start},{each.end},{each.label}\n" for each in script.prompts]
    (tmp_path / "prompts.csv").write_text("start,end,label\n" + "".join(rows), encoding="utf-8")
    return tmp_path / "session.csv"


def column(table, number):
    return [table.item(row, number).text() for row in range(table.rowCount())]


def test_an_empty_profile_has_nothing_to_compare(page):
    assert page.compare.too_few.isVisible()
    assert not page.compare.run_button.isEnabled()


def test_clicking_a_confusion_shows_its_two_trails(tab, page, qtbot, finish):
    tab.form.options.setText("depth = 1")
    tab.run_button.click()
    finish(tab)
    findings, confusions = tab.findings, tab.findings.confusions
    assert column(findings.table, 0) == ["bayes", "tree depth=1"]
    assert column(findings.table, 1)[0] == "92.3"
    assert [each.text() for each in confusions.captions] == [
        "shown: swipe right",
        "named: swipe left",
    ]
    findings.table.selectRow(1)
    assert "class: " in findings.rules.toPlainText()
    labels = ["circle clockwise", "swipe left", "swipe right"]
    shown, named = (column(confusions.table, number)[-1] for number in (0, 1))
    cell = confusions.matrix.cell(labels.index(shown), labels.index(named))
    qtbot.mouseClick(confusions.matrix, Qt.MouseButton.LeftButton, pos=cell.center().toPoint())
    assert [each.text() for each in confusions.captions] == [f"shown: {shown}", f"named: {named}"]
    assert page.size().toTuple() == (1000, 600)
    assert tab.height() < page.height()


def test_the_chosen_classifier_can_be_used_and_reported(
    tab, workspace, finish, tmp_path, monkeypatch
):
    tab.form.ticks["tree"].setChecked(False)
    tab.form.ticks["svm"].setChecked(True)
    tab.form.options.setText("pca=0.9 c=5,6")
    tab.run_button.click()
    finish(tab)
    names, use = column(tab.findings.table, 0), tab.findings.use_button
    svm = next(row for row, name in enumerate(names) if name.startswith("svm"))
    tab.findings.table.selectRow(1 - svm)
    assert use.text() == "bayes cannot work live" and not use.isEnabled()
    tab.findings.table.selectRow(svm)
    use.click()
    assert workspace.profile.classifier == "svm"
    assert workspace.profile.options == {"pca": "0.9", "c": "5"}
    assert use.text() == "svm is in use"
    assert not tab.findings.stale.isVisible()
    monkeypatch.setattr(compare_tab, "ask_file", lambda *_: tmp_path / "run 1.2")
    tab.findings.report_button.click()
    finish(tab)
    assert "bayes pca=0.9" in (tmp_path / "run 1.2.html").read_text(encoding="utf-8")
    workspace.edit(lambda profile: profile.add_takes("push", [gesture_take("push")]))
    assert tab.findings.stale.isVisible()


@pytest.mark.parametrize(("typed", "message"), [("depth", "as k=3"), ("depth=0", "must be")])
def test_a_bad_option_is_explained(tab, finish, typed, message):
    tab.form.options.setText(typed)
    tab.run_button.click()
    finish(tab)
    assert message in tab.problem.text()
    assert tab.problem.isVisible() and tab.run_button.isEnabled()


def test_a_comparison_can_be_cancelled(tab, finish):
    tab.run_button.click()
    tab.task.cancel()
    finish(tab)
    assert tab.introduction.isVisible() and tab.run_button.isEnabled()


def test_a_session_is_scored(page, finish, session, folder, qtbot):
    tab = page.compare
    with qtbot.waitSignal(tab.takes.changed, timeout=PATIENCE_MS):
        tab.takes.open([folder])
    tab.score_session(session, session.with_name("prompts.csv"))
    finish(tab)
    assert column(tab.findings.table, 0) == ["cnc", "svm"]
    assert column(tab.findings.table, 2) == ["2", "2"] and tab.findings.use_button.isVisible()
    assert "dtw and knn cannot work live" in tab.findings.caution.text()
    mistakes = tab.findings.mistakes
    assert not mistakes.table.isVisible()
    prompts = session.with_name("prompts.csv")
    *kept, last = prompts.read_text(encoding="utf-8").splitlines()
    prompts.write_text("\n".join([*kept, last.replace("left", "right")]), encoding="utf-8")
    tab.score_session(session, prompts)
    finish(tab)
    assert column(mistakes.table, 1) == ["missed", "false"]
    assert column(mistakes.table, 2) == ["swipe right", "swipe left"]
    start_s, end_s = map(float, last.split(",")[:2])
    missed_s, fired_s = map(float, column(mistakes.table, 0))
    assert missed_s == round(start_s, 1) < fired_s < end_s
    assert mistakes.playing.clock[0] < start_s and mistakes.playing.clock[-1] > end_s
    mistakes.table.selectRow(1)
    assert mistakes.playing.clock[-1] == pytest.approx(fired_s + 0.5, abs=0.1)
    assert mistakes.view.isVisible() and mistakes.view.scene.person is not None


def test_a_folder_and_several_peoples_folders_are_compared(
    page, workspace, takes, tmp_path, qtbot, finish, monkeypatch
):
    def choose(text, folder):
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(folder))
        Driver.pick(tab.takes.button, text)
        qtbot.waitUntil(lambda: not workspace.activities, timeout=PATIENCE_MS)

    tab, people = page.compare, tmp_path / "people"
    for person, part in (("ann", slice(2)), ("bob", slice(2, 4))):
        for name, group in takes.items():
            FolderKeeper(people / person / name).keep(group[part])
    for name, tick in tab.form.ticks.items():
        tick.setChecked(name == "bayes")
    choose("A folder of labelled takes…", people / "ann")
    assert tab.takes.caption.text() == "6 takes: ann" and tab.run_button.isEnabled()
    choose("Add another person's folder…", people / "ann")
    choose("Add another person's folder…", people / "bob")
    assert tab.takes.caption.text() == "12 takes by 2 people: ann, bob"
    Driver.pick(tab.takes.button, "This profile")
    assert tab.too_few.isVisible() and tab.form.method.currentText() == "Random splits"
    choose("A folder with a folder for each person…", people)
    tab.run_button.click()
    finish(tab)
    assert "each of 2 people left out" in tab.findings.summary.text()
    assert not tab.findings.stale.isVisible() and not workspace.profile.gestures


def test_a_fixed_model_can_be_compared_but_not_changed(qtbot, takes, finish):
    workspace = Workspace(model=train([Gesture(name, group) for name, group in takes.items()]))
    page = LabPage(workspace)
    qtbot.addWidget(page)
    page.compare.form.rounds.setValue(1)
    page.compare.run_button.click()
    finish(page.compare)
    workspace.close()
    assert column(page.compare.findings.table, 1) == ["100.0"] * 4
    assert not page.compare.findings.use_button.isEnabled()
    assert not page.label.start.record_button.isEnabled()


def test_a_folder_is_labelled_reviewed_and_added(page, workspace, folder, takes, qtbot, finish):
    tab = page.label
    page.tabs.setCurrentWidget(tab)
    tab.open([folder])
    finish(tab)
    for _ in takes:
        qtbot.keyClicks(tab.question.picker.entry, tab.question.origin.text().partition("/")[0])
        qtbot.keyClick(tab.question.picker.entry, Qt.Key.Key_Return)
        finish(tab)
    tab.question.restart_wanted.emit()
    assert tab.start.isVisible()
    workspace.undo()
    workspace.poll()
    assert tab.question.isVisible()
    tab.question.review_button.click()
    assert tab.review.summary.text() == "12 takes of 3 gestures, 0 left out"
    tab.review.takes.setCurrentRow(0)
    tab.review.picker.none_button.click()
    apply_theme("light")
    assert tab.review.summary.text() == "11 takes of 3 gestures, 1 left out"
    with qtbot.waitSignal(workspace.noticed, timeout=PATIENCE_MS) as notice:
        tab.review.add_button.click()
    assert {each.name for each in workspace.profile.gestures} == set(takes)
    assert sum(len(each.takes) for each in workspace.profile.gestures) == 11
    assert tab.start.isVisible()
    notice.args[0].action[1]()
    assert not workspace.profile.gestures
    apply_theme("dark")


def test_a_free_session_is_recorded_with_the_bindings_held(page, workspace, session, qtbot, finish):
    tab = page.label
    page.tabs.setCurrentWidget(tab)
    tab.start.record_wanted.emit()
    assert workspace.teaching
    workspace.sources.open(f"replay:{session}", speed=math.inf)
    qtbot.waitUntil(lambda: not workspace.view.running, timeout=PATIENCE_MS)
    tab.record.stop_button.click()
    finish(tab)
    assert not workspace.teaching
    assert "0 answers for 6 movements" in tab.question.advice.text()


def test_leaving_the_page_ends_the_recording(page, workspace, finish):
    page.tabs.setCurrentWidget(page.label)
    page.label.start.record_wanted.emit()
    page.tabs.setCurrentIndex(0)
    finish(page.label)
    assert not workspace.teaching
    assert "no movement found" in page.label.problem.text()
