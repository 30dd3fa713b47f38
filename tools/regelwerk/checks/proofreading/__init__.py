"""Mistakes in a book's numbers and references that show without any markup. `survey.py` lists the checks."""
