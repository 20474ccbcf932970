"""Plumbing that the other modules share. None of it is public."""
