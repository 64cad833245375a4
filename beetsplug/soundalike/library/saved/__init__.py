"""The playlists that are kept in the library."""
