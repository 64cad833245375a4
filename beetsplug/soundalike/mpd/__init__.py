"""Keep the queue of a Music Player Daemon going, and learn from what it plays."""
