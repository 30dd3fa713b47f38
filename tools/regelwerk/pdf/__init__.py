"""The printed book: Typst source, written from the checked tree, and the PDF that Typst makes of it."""
