"""Which measures apply to which files, with each official scorer's quirks and each campaign's rules."""
