"""What readers see of executable blocks and proposals, as ordinary nodes. The site and the wiki share it."""
