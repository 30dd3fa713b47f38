"""MkDocs and Zensical, which turn the staged tree into a site."""
