"""All SQL: what is read from beets' tables, and what is kept in ours."""

# Joins `items` to `soundalike_files f`. An item that has taken a removed one's id differs
# from it in both path and date; a moved one in path alone.
HAS_ITEM = """f.item_id = items.id
    AND (f.path = CAST(items.path AS BLOB) OR f.added = items.added)"""
