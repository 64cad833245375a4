"""The `soundalike` command, for people who do not use beets."""
