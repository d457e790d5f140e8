"""Adjudication: verdicts, their store, what-if scores and exports."""
