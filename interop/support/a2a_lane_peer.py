"""An agent on the Python A2A SDK. It prints its port, then each task that it starts or stops."""

import asyncio
import socket
import sys

import uvicorn
from a2a.helpers import new_task_from_user_message
from a2a.server.agent_execution import AgentExecutor, RequestContext
from a2a.server.events import EventQueue
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes, create_rest_routes
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCapabilities, AgentCard, AgentInterface, AgentSkill, Part
from starlette.applications import Starlette


class Counter(AgentExecutor):
    """Asks which item to count, then counts it in the file that came with the card."""

    def __init__(self) -> None:
        self.stock: dict[str, bytes] = {}

    async def execute(self, context: RequestContext, event_queue: EventQueue) -> None:
        task = context.current_task or new_task_from_user_message(context.message)
        updater = TaskUpdater(event_queue, task.id, task.context_id)
        text = context.get_user_input()
        if context.current_task:
            await updater.start_work()
            count = self.stock[task.id].split().count(text.encode())
            part = Part(raw=f"{text},{count}\n".encode(), filename="count.csv")
            await updater.add_artifact([part], name="count")
            await updater.complete(updater.new_agent_message([Part(text=f"{count} {text}")]))
            return

        print("started", task.id, flush=True)
        await event_queue.enqueue_event(task)
        await updater.start_work()
        if "Take your time" in text:
            await asyncio.to_thread(sys.stdin.readline)
        self.stock[task.id] = b"".join(part.raw for part in context.message.parts)
        await updater.requires_input(updater.new_agent_message([Part(text="Which item?")]))

    async def cancel(self, context: RequestContext, event_queue: EventQueue) -> None:
        print("cancelled", context.task_id, flush=True)
        await TaskUpdater(event_queue, context.task_id, context.context_id).cancel()


def main(version: str, binding: str, following: str) -> None:
    listener = socket.create_server(("127.0.0.1", 0))
    port = listener.getsockname()[1]
    url = f"http://127.0.0.1:{port}/a2a"
    card = AgentCard(
        name="Counter",
        description="Counts stock",
        version="1",
        capabilities=AgentCapabilities(streaming=following == "stream"),
        default_input_modes=["*/*"],
        default_output_modes=["text/plain"],
        skills=[AgentSkill(id="count", name="Count", description="Counts an item", tags=["stock"])],
        supported_interfaces=[
            AgentInterface(url=url, protocol_binding=binding, protocol_version=version)
        ],
    )
    handler = DefaultRequestHandler(Counter(), InMemoryTaskStore(), card)
    legacy = version == "0.3"
    routes = (
        create_jsonrpc_routes(handler, "/a2a", enable_v0_3_compat=legacy)
        if binding == "JSONRPC"
        else create_rest_routes(handler, enable_v0_3_compat=legacy, path_prefix="/a2a")
    )
    app = Starlette(routes=[*create_agent_card_routes(card), *routes])
    print(port, flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="error")).run(sockets=[listener])


if __name__ == "__main__":
    main(*sys.argv[1:])
