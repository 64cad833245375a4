"""The only code that knows beets' database."""
