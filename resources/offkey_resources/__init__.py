"""Samples, icons and templates that ship with offkey."""
