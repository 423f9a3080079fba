import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from control.actions.fixtures import *  # noqa: F403
from kinegest.profile import Profile, create_profile
from kinegest_app.gui.bindings.page import BindingsPage
from kinegest_app.gui.bindings.switch import ArmedSwitch
from kinegest_app.gui.workspace import Workspace


@pytest.fixture
def workspace(qtbot, virtual_display):
    workspace = Workspace(Profile(create_profile("talk"), write=True))
    yield workspace
    workspace.close()


@pytest.fixture
def board(workspace):
    return workspace.switchboard


@pytest.fixture
def switch(qtbot, workspace):
    switch = ArmedSwitch(workspace)
    qtbot.addWidget(switch)
    return switch


@pytest.fixture
def page(qtbot, workspace):
    page = BindingsPage(workspace)
    qtbot.addWidget(page)
    page.show()
    return page


@pytest.fixture
def answer():
    """Have the next dialog filled in by a function, and then confirmed if it can be."""
    faults = []

    def arrange(fill=lambda dialog: None):
        def respond():
            dialog = QApplication.activeModalWidget()
            try:
                fill(dialog)
                dialog.confirm.click()
            except BaseException as fault:
                faults.append(fault)
            if dialog.isVisible():
                dialog.reject()

        QTimer.singleShot(0, respond)

    yield arrange
    if faults:
        raise faults[0]
