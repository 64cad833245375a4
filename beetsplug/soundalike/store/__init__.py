"""All SQL: what is read from beets' tables, and what is kept in ours."""
