"""Temporal slot filling (TSF): when a relation began and ended."""
