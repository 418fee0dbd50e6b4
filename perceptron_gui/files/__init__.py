"""Reading and writing: tables, experiments and exports."""
