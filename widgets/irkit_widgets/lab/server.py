"""Answers for text that has no kernel. Another process parses it, so the server never waits."""

from __future__ import annotations

import asyncio
import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TYPE_CHECKING

from jupyter_server.auth.decorator import authorized
from jupyter_server.base.handlers import APIHandler
from jupyter_server.utils import url_path_join
from tornado import web

if TYPE_CHECKING:
    from jupyter_server.serverapp import ServerApp

# `-P`, or a file in the server's folder could pass for a module, and be run.
_COMMAND = sys.executable, "-P", "-m", "irkit_widgets.lab.serving"


class Worker:
    """Starts at the first question, and again after a fault. It ends when the server does."""

    def __init__(self, seconds: float = 60) -> None:
        self.seconds = seconds
        self.thread = ThreadPoolExecutor(1)
        self._process: subprocess.Popen[bytes] | None = None

    def ask(self, question: object) -> bytes:
        if self._process is None or self._process.poll() is not None:
            self.close()
            self._process = subprocess.Popen(
                _COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
            )
        process, answer = self._process, b""
        assert process.stdin and process.stdout
        (alarm := threading.Timer(self.seconds, process.kill)).start()
        with suppress(OSError):
            process.stdin.write(json.dumps(question).encode() + b"\n")
            process.stdin.flush()
            answer = process.stdout.readline()
        alarm.cancel()
        if answer.endswith(b"\n"):
            return answer
        self.close()
        return json.dumps({"error": f"the checker ended, or took over {self.seconds} s"}).encode()

    def close(self) -> None:
        if self._process is not None:
            with suppress(OSError), self._process:
                self._process.kill()
            self._process = None


class LanguageHandler(APIHandler):
    auth_resource = "contents"

    def initialize(self, worker: Worker) -> None:
        self.worker = worker

    @web.authenticated
    @authorized(action="read")  # type: ignore[untyped-decorator]
    async def post(self) -> None:
        answer = self.worker.thread.submit(self.worker.ask, self.get_json_body())
        await self.finish(await asyncio.wrap_future(answer))


def _load_jupyter_server_extension(server: ServerApp) -> None:
    address = url_path_join(server.base_url, "irkit/language")
    handler = address, LanguageHandler, {"worker": Worker()}
    server.web_app.add_handlers(".*$", [handler])  # type: ignore[no-untyped-call]
