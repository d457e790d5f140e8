"""Time expressions as intervals on the timeline."""
