"""Plain functions from a book to diagnostics. They neither read files nor print."""
