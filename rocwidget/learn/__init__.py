"""Learners, which turn a sample into a predictor, and the predictors, which hold no rows."""
