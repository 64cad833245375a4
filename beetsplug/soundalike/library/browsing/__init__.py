"""What the page shows of a library: search, covers and the map."""
