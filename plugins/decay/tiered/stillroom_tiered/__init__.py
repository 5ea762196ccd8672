"""Decay in steps, by age, use and importance."""
