"""A local server that answers as a script tells it to, in place of a model or a faulty gateway."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@contextmanager
def scripted_server(respond):
    """`respond(request, body)` returns a status and JSON, or None to hang up without a reply."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            if reply := respond(self, json.loads(self.rfile.read(int(self.headers["Content-Length"])))):
                self.send_response(reply[0])
                self.end_headers()
                with suppress(ConnectionError):  # the client has stopped waiting
                    self.wfile.write(json.dumps(reply[1]).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def completion(text):
    return 200, {"choices": [{"message": {"role": "assistant", "content": text}}]}


def model_server(think):
    """An OpenAI-compatible endpoint. `think(instructions, data)` returns what the model says, as JSON."""

    def respond(_, body):
        instructions, data = (message["content"] for message in body["messages"])
        return completion(json.dumps(think(instructions, json.loads(data))))

    return scripted_server(respond)
