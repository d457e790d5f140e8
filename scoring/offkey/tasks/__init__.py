"""The Task protocol, what tasks share, and a package for each campaign."""
