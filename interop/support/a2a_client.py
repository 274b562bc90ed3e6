"""Gives an A2A agent work through the Python SDK, and prints what came back as JSON.

Usage: a2a_client.py URL DIALECT, with the bearer token in A2A_TOKEN.
"""

import asyncio
import json
import os
import sys
from typing import Any
from uuid import uuid4

import httpx
from a2a.client import A2ACardResolver, Client, ClientConfig, ClientFactory
from a2a.types import a2a_pb2 as a2a
from a2a.utils.errors import A2AError
from google.protobuf.json_format import MessageToDict, ParseDict


async def send(client: Client, parts: list[dict[str, str]], **more: Any) -> list[dict[str, Any]]:
    message = {"messageId": str(uuid4()), "role": "ROLE_USER", "parts": parts, **more}
    request = ParseDict({"message": message}, a2a.SendMessageRequest())
    return [MessageToDict(event) async for event in client.send_message(request)]


async def converse(http: httpx.AsyncClient, url: str, dialect: str) -> dict[str, Any]:
    versions: set[str] = set()

    async def note_version(request: httpx.Request) -> None:
        if request.method == "POST":
            versions.add(request.headers["A2A-Version"])

    http.event_hooks["request"].append(note_version)
    card = await A2ACardResolver(http, url).get_agent_card()
    http.headers["Authorization"] = f"Bearer {os.environ['A2A_TOKEN']}"
    for offered in list(card.supported_interfaces):
        if offered.protocol_version != dialect:
            card.supported_interfaces.remove(offered)

    def connect(**config: bool) -> Client:
        return ClientFactory(ClientConfig(httpx_client=http, **config)).create(card)

    streaming = connect()
    waiting = connect(streaming=False)
    polling = connect(streaming=False, polling=True)

    plan = {"raw": "VHdvIGNvYXRz", "filename": "plan.txt", "mediaType": "text/plain"}
    parts = [{"text": "Paint the shed"}, plan]
    asked = await send(streaming, parts, metadata={"assignee": "painter", "priority": 2})
    task_id = asked[0]["task"]["id"]
    answered = await send(waiting, [{"text": "Green"}], taskId=task_id)
    got = await polling.get_task(a2a.GetTaskRequest(id=task_id))

    idle_id = (await send(polling, [{"text": "Never mind"}]))[0]["task"]["id"]
    updates = streaming.subscribe(a2a.SubscribeToTaskRequest(id=idle_id))
    followed = [await anext(updates)]
    await polling.cancel_task(a2a.CancelTaskRequest(id=idle_id))
    followed += [event async for event in updates]

    refusal = None
    try:
        await polling.cancel_task(a2a.CancelTaskRequest(id=task_id))
    except A2AError as error:
        refusal = type(error).__name__
    listed = (await polling.list_tasks(a2a.ListTasksRequest())).tasks if dialect == "1.0" else []
    return {
        "versions": sorted(versions),
        "asked": asked,
        "answered": answered,
        "got": MessageToDict(got),
        "followed": [MessageToDict(event) for event in followed],
        "refusal": refusal,
        "listed": [task.id for task in listed],
    }


async def main(url: str, dialect: str) -> None:
    async with httpx.AsyncClient(timeout=120, trust_env=False) as http:
        print(json.dumps(await converse(http, url, dialect)))


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
