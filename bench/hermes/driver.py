"""Drives Hermes Agent's Kanban in-process. Each line of stdin is a request, answered in JSON."""

import json
import platform
import socket
import sqlite3
import sys
import threading
import time
from importlib.metadata import version
from typing import Any, NoReturn

from hermes_cli import kanban_db
from hermes_cli.config import DEFAULT_CONFIG

Answer = dict[str, Any]


def describe(connection: sqlite3.Connection) -> Answer:
    return {
        "hermes": version("hermes-agent"),
        "python": platform.python_version(),
        "sqlite": sqlite3.sqlite_version,
        "synchronous": connection.execute("PRAGMA synchronous").fetchone()[0],
        "journal_mode": connection.execute("PRAGMA journal_mode").fetchone()[0],
        "tickSeconds": DEFAULT_CONFIG["kanban"]["dispatch_interval_seconds"],
    }


def cycles(connection: sqlite3.Connection, seconds: float, card: Answer, summary: str) -> Answer:
    """Creates, claims and completes cards on one open connection, which is Hermes' fastest way."""
    count = 0
    started, cpu = time.perf_counter(), time.process_time()
    while time.perf_counter() - started < seconds:
        task_id = kanban_db.create_task(connection, **card)
        claimed = kanban_db.claim_task(connection, task_id)
        if not (claimed and kanban_db.complete_task(connection, task_id, summary=summary)):
            raise RuntimeError(f"Hermes did not claim and complete {task_id}")
        count += 1
    return {
        "count": count,
        "seconds": time.perf_counter() - started,
        "cpuSeconds": time.process_time() - cpu,
    }


def refuse_to_spawn(*_arguments: object, **_options: object) -> NoReturn:
    raise SystemExit("An idle tick tried to start a worker")


def tick(connection: sqlite3.Connection) -> float:
    """Gives the milliseconds of one dispatcher tick that finds nothing to start."""
    started = time.perf_counter()
    if kanban_db.dispatch_once(connection, spawn_fn=refuse_to_spawn).skipped_locked:
        raise RuntimeError("Hermes skipped its tick")
    return 1000 * (time.perf_counter() - started)


def serve(_connection: sqlite3.Connection) -> str:
    """Serves the dashboard's Kanban routes on loopback, without the middleware around them."""
    import uvicorn
    from fastapi import FastAPI
    from plugins.kanban.dashboard.plugin_api import router

    app = FastAPI()
    app.include_router(router)
    listener = socket.create_server(("127.0.0.1", 0))
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_keep_alive=600))
    threading.Thread(target=server.run, args=([listener],), daemon=True).start()
    return f"http://127.0.0.1:{listener.getsockname()[1]}"


REQUESTS = {request.__name__: request for request in (describe, cycles, tick, serve)}


def main() -> None:
    with kanban_db.connect_closing() as connection:
        for line in sys.stdin:
            name, arguments = json.loads(line)
            print(json.dumps(REQUESTS[name](connection, **arguments)), flush=True)


if __name__ == "__main__":
    main()
