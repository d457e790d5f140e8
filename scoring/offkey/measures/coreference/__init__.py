"""Chains of mentions, by the measures of the CoNLL and CorefUD scorers."""
