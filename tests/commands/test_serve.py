"""`beet soundalike serve`."""

import socket


def test_a_busy_port(analysed):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port} is in use" in analysed.error("soundalike", "serve", "--port", port)
    assert "--port must be" in analysed.error("soundalike", "serve", "--port", 70_000)
