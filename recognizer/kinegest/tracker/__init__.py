"""Following each body from frame to frame, and choosing who is in control."""

from kinegest.tracker.floor import Zone, floor_place
from kinegest.tracker.identities import HANDOVER_S
from kinegest.tracker.players import PersonTracker, Seat

__all__ = ["HANDOVER_S", "PersonTracker", "Seat", "Zone", "floor_place"]
