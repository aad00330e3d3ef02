"""Search that keeps improving, where each expansion is dear."""
