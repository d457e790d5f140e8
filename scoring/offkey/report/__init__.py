"""One HTML file that shows an evaluation to someone who does not have offkey."""
