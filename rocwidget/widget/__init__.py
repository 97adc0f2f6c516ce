"""The Jupyter widget: its state, its parts, and the wiring between them."""
