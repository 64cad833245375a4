"""A running server, and real requests to it."""

import base64
import json
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit


@contextmanager
def serving(process):
    """Yield the server that `process` runs, which must then stop cleanly."""
    try:
        server = Server(process.stdout.readline().strip())
        assert server.url.startswith("http://"), process.stderr.read()
        yield server
    finally:
        process.terminate()
        errors = process.communicate(timeout=60)[1]
        assert "Traceback" not in errors, errors
    assert process.returncode == 0, errors


def track_ids(playlist):
    """None stands for an entry that is not in the library."""
    return [entry["track"] and entry["track"]["id"] for entry in playlist["entries"]]


def sorted_ids(answer):
    return sorted(track["id"] for track in answer["tracks"])


def found(server, query):
    return [track["id"] for track in server.get("tracks", q=query, limit=500)["tracks"]]


def opened(server, name):
    (key,) = (one["id"] for one in server.get("files")["files"] if one["name"] == name)
    return server.post(f"files/{key}/open")


def open_only_file(server):
    (file,) = server.get("files")["files"]
    return server.post(f"files/{file['id']}/open")


def basic(password):
    return {"Authorization": "Basic " + base64.b64encode(f"me:{password}".encode()).decode()}


class Server:
    def __init__(self, url):
        self.url = url

    def connect(self):
        return closing(HTTPConnection(urlsplit(self.url).netloc, timeout=60))

    def send(self, method, path, body=None, headers=()):
        """Return the response, with its body as `data`. A body that is not bytes goes as JSON."""
        if body is not None and not isinstance(body, bytes):
            body, headers = json.dumps(body), {"Content-Type": "application/json", **dict(headers)}
        with self.connect() as connection:
            connection.request(method, path, body, dict(headers))
            response = connection.getresponse()
            response.data = response.read()
        return response

    def call(self, method, route, body=None, status=200):
        response = self.send(method, f"/api/{route}", body)
        assert response.status == status, response.data
        return json.loads(response.data or "null")

    def get(self, route, status=200, **parameters):
        return self.call("GET", f"{route}?{urlencode(parameters)}", status=status)

    def post(self, route, status=200, **body):
        return self.call("POST", route, body, status)

    def edit(self, playlist, action, status=200, **fields):
        return self.post(f"playlists/{playlist['id']}/edits", status, action=action, **fields)

    def suggested(self, **body):
        return [one["track"]["id"] for one in self.post("suggestions", **body)["suggestions"]]

    def finished(self, route):
        """The result of work in the background."""
        while (report := self.get(route))["state"] == "running":
            time.sleep(0.05)
        assert report["state"] == "done", report
        return report["result"]
