"""The playlist page: a JSON API over the calls that the commands make."""
