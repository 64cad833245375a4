"""The libraries and exports that each release stored."""

from support.folders import STORED

SCHEMAS = sorted(STORED.glob("schema-*"))


def kept_rows(beets):
    """The analyses and proposals, in the same form before and after a migration."""
    if beets.sql("SELECT 1 FROM sqlite_master WHERE name = 'soundalike_descriptors'"):
        analyses = beets.analyses()
    else:
        analyses = beets.sql(
            """SELECT audio_key, seconds, fingerprint, features, halves, signature
               FROM soundalike_analyses ORDER BY audio_key"""
        )
    return analyses, sorted(beets.sql("SELECT audio_key, field, value FROM soundalike_proposals"))
