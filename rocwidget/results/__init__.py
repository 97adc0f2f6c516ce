"""Scores, and all that follows from them."""
