"""The stored workspace, de-duplication and queries."""
