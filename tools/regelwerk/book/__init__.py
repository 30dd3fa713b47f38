"""A book: its settings, pages, links and names, and how its files are read and written."""
