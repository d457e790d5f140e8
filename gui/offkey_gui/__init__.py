"""The offkey window."""
