"""The book and DokuWiki: export, import, and keeping a live wiki in step."""
