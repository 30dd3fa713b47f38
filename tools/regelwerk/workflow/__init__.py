"""The commands that change a book: drafting and deciding proposals, and moving pages."""
