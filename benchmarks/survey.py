def growth():
    pass
