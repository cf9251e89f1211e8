"""Whose spend it was, and how to keep it in hand."""
