import pytest
from PySide6.QtWidgets import QPushButton

from kinegest.control.bindings.ready_sets import READY_SETS
from kinegest.profile import Profile, default_folder, list_profiles
from kinegest.recognition.starter import starter_gestures
from kinegest.session import switchboard
from kinegest.session.models import load_model_file
from kinegest.session.reports import Level
from kinegest.skeleton import Take
from kinegest.sources.cameras import Camera
from kinegest.storage.formats import write_take
from kinegest.tracker import Zone
from kinegest_app.gui import theme
from kinegest_app.gui.main_window import PAGES
from kinegest_app.gui.shell import profile_menu, source_menu
from kinegest_app.gui.shell.export_report import ExportReport
from kinegest_app.gui.shell.zone_dialog import ZoneDialog
from kinegest_app.state.sources import usual_orientation, usual_settings, usual_source
from kinegest_app.state.startup import usual_profile
from storage.samples import same_points


@pytest.mark.parametrize("kind", ["taught", "empty", "fixed model", "nothing"])
def test_every_page_opens_and_fits_a_small_screen(drive, request, kind):
    fixture = {"taught": "profile", "empty": "empty_profile"}.get(kind)
    app = drive(
        fixture and request.getfixturevalue(fixture),
        load_model_file if kind == "fixed model" else None,
    )
    app.workspace.sources.open("demo")
    app.trained()
    for index, name in enumerate(PAGES):
        app.window.top_bar.tabs.setCurrentIndex(index)
        assert app.window.page(name).isVisible()
        app.window.repaint()
    smallest = app.window.minimumSizeHint()
    assert smallest.width() <= 1280
    assert smallest.height() <= 700


def test_the_teach_button_leads_to_teaching(app, qtbot):
    with qtbot.waitSignal(app.workspace.teach_requested):
        app.live.gestures.teach.click()
    assert app.window.page("teaching").isVisible()


def test_a_new_profile_from_the_starter_gestures(app, profile, monkeypatch):
    monkeypatch.setattr(profile_menu, "ask_name", lambda *_: "R&D")
    button = app.window.top_bar.profile_menu.button
    app.pick(button, "New profile…")
    app.until(lambda: app.workspace.profile.name == "R&D")
    app.trained()
    assert len(app.workspace.gestures) == len(starter_gestures())
    assert button.text() == "Profile: R&&D"
    assert usual_profile(app.workspace.preferences) == app.workspace.profile.folder
    assert not profile.writable

    app.pick(button, "default")
    assert app.workspace.model is None
    app.trained()
    assert len(app.workspace.model.labels) == 2


def test_a_deleted_default_is_the_default_again_by_an_undo_or_the_menu(app, monkeypatch):
    monkeypatch.setattr(profile_menu, "ask_name", lambda *_: "Talk")
    button = app.window.top_bar.profile_menu.button

    def bring_back():
        button.menu().aboutToShow.emit()
        (choices,) = (action.menu() for action in button.menu().actions() if action.menu())
        choices.actions()[0].trigger()

    app.pick(button, "Rename…")
    for restore in (lambda: app.banner("Deleted the profile").notice.action[1](), bring_back):
        app.pick(button, "Delete this profile")
        assert [*list_profiles().values()] == ["default"]
        assert not any(each.takes for each in app.workspace.gestures)
        restore()
        assert list_profiles() == {default_folder(): "Talk"}
        assert button.text() == "Profile: Talk" and len(app.workspace.gestures) == 2


def test_an_export_shows_the_commands_that_it_gives_away(app, profile, tmp_path, monkeypatch):
    profile.bindings_path.write_text('[[binding]]\ngesture = "*"\ntext = "<b>hi"', encoding="utf-8")
    monkeypatch.setattr(profile_menu, "ask_file", lambda *_: tmp_path / "mine.kgp")
    app.pick(app.window.top_bar.profile_menu.button, "Export…")
    app.banner("Exported")
    assert "*: types '<b>hi'" in app.window.findChild(ExportReport).text.toPlainText()


def test_export_then_import(app, profile, tmp_path, monkeypatch):
    monkeypatch.setattr(profile_menu, "ask_file", lambda *_: tmp_path / "mine.kgp")
    button = app.window.top_bar.profile_menu.button
    app.pick(button, "Export…")
    app.banner("Exported")
    app.pick(button, "Import…")
    app.until(lambda: app.workspace.profile is not profile)
    assert [each.name for each in app.workspace.gestures] == ["swipe_left", "circle_clockwise"]


def test_an_export_replaces_no_other_kind_of_file(app, profile, session, monkeypatch):
    before = session.read_bytes()
    monkeypatch.setattr(profile_menu, "ask_file", lambda *_: session)
    app.pick(app.window.top_bar.profile_menu.button, "Export…")
    app.banner("is not an exported profile")
    assert session.read_bytes() == before


def test_importing_a_wrong_file_changes_nothing(app, profile, session, monkeypatch):
    monkeypatch.setattr(profile_menu, "ask_file", lambda *_: session)
    app.pick(app.window.top_bar.profile_menu.button, "Import…")
    assert app.banner("session.csv").notice.level is Level.ERROR
    assert app.workspace.profile is profile
    assert len(list_profiles()) == 1


def test_a_second_window_is_told_follows_and_can_take_over(drive, profile):
    second = drive(Profile(profile.folder))
    banner = second.banner("open in another window")
    assert not second.workspace.edit(lambda each: each.remove_gesture("swipe_left"))
    assert "swipe_left" in Profile(profile.folder)

    profile.remove_gesture("swipe_left")
    second.until(lambda: [row.name for row in second.live.gestures.rows] == ["circle_clockwise"])

    profile.close()
    banner.findChild(QPushButton).click()
    assert not second.workspace.read_only


def test_a_chosen_source_is_remembered_and_a_bad_one_is_not(app, session, tmp_path, monkeypatch):
    answers = iter([session, tmp_path / "missing.csv"])
    monkeypatch.setattr(source_menu, "ask_file", lambda *_: next(answers))
    button = app.window.top_bar.source_menu.button
    app.pick(button, "Replay a recording…")
    app.until(lambda: button.text() == "Source: session.csv")
    app.pick(button, "Replay a recording…")
    app.banner("missing.csv")
    assert app.workspace.sources.spec == usual_source(app.workspace.preferences)
    assert app.workspace.sources.spec == f"replay:{session}"


def test_the_source_menu_lists_the_cameras_by_name_and_opens_none_unasked(app, monkeypatch):
    cameras, chosen = [Camera("Lid", 0), Camera("A & B", 2)], []
    monkeypatch.setattr(source_menu, "list_cameras", lambda: cameras)
    monkeypatch.setattr(app.workspace.sources, "choose", chosen.append)
    menu = app.window.top_bar.source_menu.button.menu()
    menu.aboutToShow.emit()
    (listed,) = (each.menu() for each in menu.actions() if each.text() == "Camera")
    listed.aboutToShow.emit()
    assert ([each.text() for each in listed.actions()], chosen) == (["Lid", "A && B"], [])
    listed.actions()[1].trigger()
    assert chosen == ["webcam:name=A & B"]


def test_the_zone_and_the_raised_hand_outlast_a_change_of_source(app, session, monkeypatch):
    def answer(dialog):
        dialog.edges[2].setValue(4)
        dialog.accept()
        assert "empty" in dialog.problem.text()
        dialog.edges[3].setValue(5)
        dialog.accept()
        return dialog.result()

    monkeypatch.setattr(ZoneDialog, "exec", answer)
    button = app.window.top_bar.source_menu.button
    app.pick(button, "Ignore people outside a zone…")
    app.pick(button, "Hand over to a raised hand")
    app.replay(session)
    assert app.detections == []
    assert app.workspace.stream.tracker.raise_hand
    assert usual_settings(app.workspace.preferences, "demo").zone == Zone(-1, 1, 4, 5)
    assert len(app.live.stage.view.scene.zone) == 4


def test_the_advice_on_a_file_that_is_upside_down_works_and_is_remembered(drive, script, tmp_path):
    take = script.take()[:10]
    write_take(path := tmp_path / "picture.csv", Take(take.points * (-1, -1, 1), take.times))
    app = drive()
    app.replay(path)
    app.banner("is upside down")
    turned = app.workspace.source
    app.pick(app.window.top_bar.source_menu.button, "Upside down")
    app.until(lambda: app.workspace.source is not turned)
    assert same_points(app.workspace.source.recording, take)
    app.window.close()

    again = drive()
    again.replay(path)
    assert same_points(again.workspace.source.recording, take)
    assert not again.notices
    assert not any(usual_orientation(again.workspace.preferences, "kinect").values())


def test_layout_and_theme_are_remembered(app, drive):
    app.window.resize(1200, 720)
    app.until(lambda: app.live.width() == 1200)
    app.live.splitter.setSizes([0, 800, 380])
    app.pick(app.window.top_bar.more, "Light theme")
    assert theme.colours() is theme.LIGHT
    app.window.close()
    again = drive()
    assert again.window.size().toTuple() == (1200, 720)
    assert again.live.splitter.sizes()[0] == 0
    assert again.workspace.preferences.get("theme", "") == "light"


def test_keys_that_cannot_be_sent_are_told_of_before_the_first_gesture(app, monkeypatch):
    monkeypatch.setattr(switchboard, "prepare_actions", lambda _: ["No keys can be sent here."])
    app.workspace.edit_bindings(lambda file: file.add([READY_SETS["Slides"][0].binding("push")]))
    assert app.banner("No keys can be sent").notice.level is Level.WARNING


def test_a_flood_of_notices_keeps_the_error_in_view(app):
    app.workspace.notify("The disk is full.", Level.ERROR)
    for number in range(50):
        app.workspace.notify(f"Warning {number}.", Level.WARNING)
    app.banner("Warning 49.")
    texts = [each.notice.text for each in app.window.banners.shown]
    assert texts == ["The disk is full.", "Warning 48.", "Warning 49."]
