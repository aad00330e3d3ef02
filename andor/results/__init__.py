"""A run, and what comes of it: results, bases, traces, trees, verdicts and explanations."""
