"""Bytes to text, XML, folders and archives, and the limits on all of them."""
