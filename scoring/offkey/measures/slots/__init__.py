"""The fillers of a knowledge base's slots, and their dates."""
