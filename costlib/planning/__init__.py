"""Estimates made before the work runs."""
