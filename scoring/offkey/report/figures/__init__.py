"""Figures drawn for print. Matplotlib is imported only when one is saved."""
