from contextlib import closing

from kinegest.session.session import Session


def test_the_commands_reach_a_running_session_and_not_a_later_one(kinegest):
    kinegest("arm")
    with closing(Session(lambda _: None, threads=False)) as session:
        session.poll()
        assert not session.control.armed
        for command in "arm", "disarm":
            kinegest(command)
            session.poll()
            assert session.control.armed == (command == "arm")
        session.set_armed(True)
        session.poll()
        assert session.control.armed
        kinegest("disarm")
        session.poll()
        assert not session.control.armed
