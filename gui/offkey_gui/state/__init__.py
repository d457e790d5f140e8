"""What is open, what is filtered and what is selected: one object that every pane reads and changes."""

from offkey_gui.state.filtering import Filter, Shortlist
from offkey_gui.state.listing import Listing
from offkey_gui.state.place import Place
from offkey_gui.state.state import State

__all__ = ["Filter", "Listing", "Place", "Shortlist", "State"]
