"""What each kind of annotation calls its labels and fields, which both its formats and its measures must know."""
