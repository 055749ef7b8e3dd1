"""`clausewise roles ...`"""
