def growth(): pass
