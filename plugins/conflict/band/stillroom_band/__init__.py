"""Flag facts whose vectors are close but not the same."""
