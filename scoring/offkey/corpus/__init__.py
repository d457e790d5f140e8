"""Making a key and its runs comparable: their names for documents, their texts and their offsets."""
