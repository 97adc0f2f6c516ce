"""The public functions, and the thin classes that they return."""
