from actions.fixtures import *  # noqa: F403
