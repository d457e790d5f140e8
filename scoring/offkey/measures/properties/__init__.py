"""Annotations with their properties and links, as anafora.evaluate compares them."""
