"""The rules for submissions. The official validators could not be had, so severities are our reading."""
