"""Marking one notebook, the same way for a class and for a self-learner."""
