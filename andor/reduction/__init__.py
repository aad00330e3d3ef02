"""AND-OR searches, and the questions that go beyond the cheapest solution."""
