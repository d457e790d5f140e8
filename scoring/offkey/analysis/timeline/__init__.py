"""Judgments as bars over time, for the window and for print."""
