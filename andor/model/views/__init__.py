"""A problem with one call's arguments applied. Each form of problem has one view."""
