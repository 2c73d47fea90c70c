"""A webhook receiver on this machine."""

import queue
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace


class Receiver:
    """Answers with each of `answers` (status, headers, perhaps a body), and then with `usual`."""

    def __init__(self, *answers):
        self.answers, self.usual, self.received = list(answers), 204, queue.Queue()
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["content-length"]))
                status, headers, *answer = (
                    receiver.answers.pop(0) if receiver.answers else (receiver.usual, {})
                )
                self.send_response(status)
                for header in headers.items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(b"".join(answer))
                seen = {"body": body, "headers": dict(self.headers), "status": status}
                seen["path"] = self.path
                receiver.received.put(SimpleNamespace(**seen, at=time.monotonic()))

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}/a-secret-path"

    def next(self):
        return self.received.get(timeout=30)

    def until(self, text):
        """Every delivery up to the first that holds the text."""
        deliveries = [self.next()]
        while text.encode() not in deliveries[-1].body:
            deliveries.append(self.next())
        return deliveries

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
