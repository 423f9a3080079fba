from kinegest.control.bindings.file import BindingsFile
from kinegest.gesture import READY_NAMES
from kinegest_app.state.jobs import MEDIA, MOUSE, SLIDES, Plan


def set_up(file, job):
    Plan.of(job, READY_NAMES, file.load()).apply(file)
    return file.load()


def test_a_job_that_is_set_up_twice_is_there_once(tmp_path):
    file = BindingsFile(tmp_path / "bindings.toml")
    for job in (SLIDES, MOUSE, SLIDES, MOUSE):
        bindings = set_up(file, job)
    assert (len(bindings.items), len(bindings.follows)) == (2, 1)


def test_a_second_job_switches_off_what_it_displaces_and_deletes_nothing(tmp_path):
    file = BindingsFile(tmp_path / "bindings.toml")
    slides, media = set_up(file, SLIDES), set_up(file, MEDIA)
    assert "Page Down" not in media.summary("swipe_right")
    assert [each.action for each in media][:2] == [each.action for each in slides]
    again = set_up(file, SLIDES)
    assert again.summary("swipe_right") == "Press Page Down"
    assert len(again.items) == len(media.items)
