"""Everything on a store as a whole."""
