"""Numbers, values and formulas as readers see and write them."""
