"""Arrays in, results out. Nothing here knows of tables, figures or widgets."""
