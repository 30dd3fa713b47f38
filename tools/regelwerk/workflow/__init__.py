"""The commands that write to a book's folder: deciding on proposals, moving pages, and checking with the cache."""
