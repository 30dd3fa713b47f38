"""DokuWiki markup to the tree and back."""
