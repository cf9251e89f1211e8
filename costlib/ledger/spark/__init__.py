"""Imports on a Spark cluster: executors run the readers, and only sums come back."""
