"""The libraries and exports that each release stored."""

from support.folders import STORED

SCHEMAS = sorted(STORED.glob("schema-*"))
KEPT = {
    "soundalike_analyses": "audio_key, seconds, fingerprint, features, halves, signature",
    "soundalike_proposals": "audio_key, field, value",
}


def kept_rows(beets):
    return [sorted(beets.sql(f"SELECT {columns} FROM {table}")) for table, columns in KEPT.items()]
