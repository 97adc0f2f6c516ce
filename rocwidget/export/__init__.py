"""Figures, tables, code and reports as files. All are rendered in the kernel."""
