"""The source corpus: millions of documents, back to back in gzip files."""
