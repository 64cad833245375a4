"""Talk to the user's Subsonic server, such as Navidrome."""
