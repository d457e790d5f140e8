"""Verdicts, their store, what-if scores and exports."""
