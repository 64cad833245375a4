"""Helpers that the tests share. Fixtures are in the `conftest.py` files."""
