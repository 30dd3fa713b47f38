"""The commands that write to a book's folder: deciding on proposals, moving, updating, and cached checks."""
