"""Counting units, snippets and the diagnosis of wrong offsets."""
