"""One blueprint for each part of docs/api.md."""
