"""Searches over any world whose states are values."""
