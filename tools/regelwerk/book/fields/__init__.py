"""The labelled values of a page, as authors write them."""
