"""The searches for any solution graph of an AND-OR problem, whatever it costs."""
