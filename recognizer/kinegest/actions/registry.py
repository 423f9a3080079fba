"""Every action, under the word that names it in a bindings file."""

from kinegest.actions.base import Action
from kinegest.actions.control import Control, SwitchProfile
from kinegest.actions.keys import Keys
from kinegest.actions.midi import Midi
from kinegest.actions.mouse import Click, Scroll
from kinegest.actions.osc import Osc
from kinegest.actions.request import Request
from kinegest.actions.run import Run
from kinegest.actions.text import Text

ACTIONS: dict[str, type[Action]] = {
    action.__struct_fields__[0]: action
    for action in (Keys, Text, Click, Scroll, Run, Osc, Midi, Request, Control, SwitchProfile)
}
