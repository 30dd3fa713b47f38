"""Rule tables: reading their cells and keys, finding gaps and overlaps, and looking up rows."""
