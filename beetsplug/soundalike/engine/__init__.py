"""The use cases, each over one snapshot of the library. `api.Soundalike` calls them."""
