"""Training several ways on the same data, and the tables that result."""
