"""What verdicts do to the key of each task."""
