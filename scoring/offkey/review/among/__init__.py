"""A review among annotators, with no key: disputes, their variants and votes, and the gold that deciding them gives."""
