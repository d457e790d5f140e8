"""Labelled spans, and the concepts that they name."""
