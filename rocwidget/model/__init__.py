"""Tables in, models out: designs, fits, comparison, selection and validation."""
