"""Ways to judge annotations, whatever files they came from."""
