"""What to check next, and what the checks so far show."""
