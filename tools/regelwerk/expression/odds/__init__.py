"""What dice give: their exact odds, and single throws."""
