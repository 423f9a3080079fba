"""Learning from the user's word on something that fired or nearly fired."""

from kinegest.profile import Profile
from kinegest.skeleton import Take


def that_was(profile: Profile, name: str, take: Take) -> None:
    """Keep a stretch as a take of the gesture that was meant, which may be new."""
    profile.add_takes(name, [take])


def that_was_nothing(profile: Profile, take: Take) -> None:
    """Keep a stretch as ordinary movement, so that whatever fires on it is tightened."""
    profile.add_negative(take)
