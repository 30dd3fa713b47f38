"""A proposals page that a group has kept by hand, read into proposals."""
