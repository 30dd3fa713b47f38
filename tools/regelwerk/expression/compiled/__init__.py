"""Formulas as Python, for those that run many times."""
