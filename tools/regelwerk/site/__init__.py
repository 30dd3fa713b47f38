"""The site: a book is staged as a tree of plain Markdown, which MkDocs or Zensical then turns into pages."""
