"""Several runs against one key: ranking, changes, curves, ensembles and likely key errors."""
