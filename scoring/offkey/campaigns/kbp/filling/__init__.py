"""Slot filling (SF): responses, looked up in the assessments."""
