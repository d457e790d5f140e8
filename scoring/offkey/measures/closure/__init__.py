"""What follows from links in time."""
