"""Everything on paths and documents."""
