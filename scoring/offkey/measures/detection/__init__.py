"""Detection trials and their costs."""
