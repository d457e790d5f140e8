"""A package for each pane or feature. The window calls the `install(window)` of each, in no promised order.

All are installed before the first paint, so `install` only registers: tabs, commands and signal handlers.
"""
