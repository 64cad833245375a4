"""A real nginx on loopback, set up as most guides have it."""

import socket
import subprocess
from contextlib import ExitStack, contextmanager, suppress

from support.programs import find_program
from support.waiting import wait_for

CONFIG = """
daemon off; master_process off; pid nginx.pid;
events {{}}
http {{
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
    server {{
        listen 127.0.0.1:{port};
        {rules}
        location / {{ proxy_pass {url}; proxy_set_header Host $host; }}
    }}
    server {{
        listen 127.0.0.1:{other_port};
        location / {{ default_type text/html; return 200 "<title>Another site</title>"; }}
    }}
}}
"""


@contextmanager
def proxying(home, url, rules=""):
    """Yield the port that leads to `url`, and that of another site."""
    program = find_program("nginx", "/usr/sbin/nginx")
    port, other_port = free_ports(2)
    (config := home / "nginx.conf").write_text(
        CONFIG.format(url=url, port=port, other_port=other_port, rules=rules)
    )
    with subprocess.Popen([program, "-p", home, "-c", config, "-e", "stderr"]) as process:
        try:
            wait_for(lambda: process.poll() is not None or listens(other_port))
            assert process.poll() is None, "nginx did not start"
            yield port, other_port
        finally:
            process.terminate()


def free_ports(count):
    with ExitStack() as stack:
        taken = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [one.getsockname()[1] for one in taken]


def listens(port):
    with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False
