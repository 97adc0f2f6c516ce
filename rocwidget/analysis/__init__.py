"""Settings, their edits, and the analysis that they give. Nothing here is a widget."""
