"""What is built on spans: relations, events, attributes and concept links."""
