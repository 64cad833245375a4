"""One blueprint for each part of docs/reference/json-api.md."""
