"""Turns a state into the text and the panels that the browser shows. Nothing here is a widget."""
