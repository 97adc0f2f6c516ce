"""Results become descriptions of panels, which matplotlib draws here and bqplot in the widget."""
