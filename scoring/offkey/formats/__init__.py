"""How annotations are spelled in files."""
