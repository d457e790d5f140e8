"""The commands that open the window. They import Qt only when they run."""
