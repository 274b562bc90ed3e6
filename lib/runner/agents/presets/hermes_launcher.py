"""Runs `hermes acp` with a card's settings, in Hermes' own interpreter.

Hermes' ACP adapter has no options for toolsets, skills or effort, and reports a failed
turn as an ordinary reply. This supplies both, and changes no file of Hermes'. If a
release moves what it relies on, the run fails; it never goes on without a limit.
"""

import json
import os
import sys
from functools import partial
from importlib.util import find_spec
from typing import Any, TypedDict
from unittest.mock import patch


class Settings(TypedDict):
    server: str
    profile: str
    model: str | None
    provider: str | None
    effort: str | None
    skills: list[str]
    toolsets: list[str] | None


SETTINGS: Settings = json.loads(sys.argv[1])
BOARD_TOOLSET = f"mcp-{SETTINGS['server']}"
# Hermes' own board is another database, and nobody is at a terminal to clarify.
ALWAYS_OFF = ["kanban", "clarify"]
SPLIT_FILE_TOOLSET = {"read": ["read_file", "search_files"], "edit": ["write_file", "patch"]}
# These stand in for MCP tools when there are many, and reach only the enabled ones.
TOOL_SEARCH = {"tool_search", "tool_describe", "tool_call"}
INVALID_PARAMS = -32602
AUTH_REQUIRED = -32000


def refusal(message: str, code: int = INVALID_PARAMS) -> Exception:
    from acp.exceptions import RequestError

    return RequestError(code, message)


def drop_kanban_variables() -> None:
    for name in [name for name in os.environ if name.startswith("HERMES_KANBAN_")]:
        del os.environ[name]


def enabled_toolsets(config: dict[str, Any]) -> list[str]:
    from toolsets import create_custom_toolset, validate_toolset

    names = SETTINGS["toolsets"]
    if names is None:
        from hermes_cli.tools_config import _get_platform_tools

        return [*sorted(_get_platform_tools(config, "cli")), BOARD_TOOLSET]
    for name, tools in SPLIT_FILE_TOOLSET.items():
        create_custom_toolset(name, "Part of the file toolset", tools)
    if unknown := [name for name in names if not validate_toolset(name)]:
        raise refusal(f"Hermes has no toolset {', '.join(unknown)}. See `hermes tools list`.")
    return [*names, BOARD_TOOLSET]


def skills_prompt() -> str:
    from agent.skill_commands import build_preloaded_skills_prompt

    prompt, _, missing = build_preloaded_skills_prompt(SETTINGS["skills"])
    if missing:
        raise refusal(
            f"The profile {SETTINGS['profile']} has no skill {', '.join(missing)}. "
            "Install it there, or take it off the card."
        )
    return prompt


def check_provider() -> None:
    """The adapter would quietly use another provider in place of one that it cannot set up."""
    from hermes_cli.auth import AuthError
    from hermes_cli.runtime_provider import resolve_runtime_provider

    try:
        resolve_runtime_provider(requested=SETTINGS["provider"])
    except AuthError as error:
        misnamed = getattr(error, "code", None) == "invalid_provider"
        raise refusal(str(error), INVALID_PARAMS if misnamed else AUTH_REQUIRED) from error


def agent_options(model: str) -> dict[str, Any]:
    from hermes_cli.config import load_config
    from hermes_constants import parse_reasoning_effort, resolve_reasoning_config

    config = load_config()
    own = config.get("agent") or {}
    prompts = [own.get("system_prompt"), skills_prompt()]
    effort = parse_reasoning_effort(SETTINGS["effort"])
    return {
        "enabled_toolsets": enabled_toolsets(config),
        "disabled_toolsets": [*(own.get("disabled_toolsets") or []), *ALWAYS_OFF],
        "reasoning_config": effort or resolve_reasoning_config(config, model),
        "ephemeral_system_prompt": "\n\n".join(filter(None, prompts)) or None,
        **({"max_iterations": int(own["max_turns"])} if own.get("max_turns") else {}),
    }


def check_tools(agent: Any) -> None:
    """Looks at the tools that the model is about to get, however Hermes arrived at them."""
    from toolsets import resolve_toolset

    offered = {tool["function"]["name"] for tool in agent.tools}
    board = set(resolve_toolset(BOARD_TOOLSET))
    if not board or not offered & (board | TOOL_SEARCH):
        raise refusal("Hermes did not get the board's tools. Check that it can reach MUSTER_URL.")
    if SETTINGS["toolsets"] is None:
        return
    allowed = board.union(TOOL_SEARCH, *map(resolve_toolset, SETTINGS["toolsets"]))
    if extra := sorted(offered - allowed):
        raise refusal(f"Hermes has tools outside the lane's toolsets: {', '.join(extra)}.")


def adapt() -> None:
    import run_agent
    from acp_adapter import edit_approval, server, session

    build_agent = run_agent.AIAgent
    make_agent = session.SessionManager._make_agent
    outcome: dict[str, Any] = {}

    def build_for_card(**options: Any) -> Any:
        agent = build_agent(**{**options, **agent_options(options["model"])})
        converse = agent.run_conversation

        def run_conversation(*args: Any, **kwargs: Any) -> dict[str, Any]:
            spent = agent.session_estimated_cost_usd
            try:
                result = converse(*args, **kwargs)
            except Exception as error:
                outcome["error"] = str(error)
                raise
            outcome["model"] = agent.model
            outcome["cost_usd"] = agent.session_estimated_cost_usd - spent
            if result.get("failed"):
                outcome["error"] = str(result.get("error") or result.get("final_response"))
                outcome["reason"] = result.get("failure_reason")
            return result

        agent.run_conversation = run_conversation
        return agent

    def make_for_card(manager: Any, **options: Any) -> Any:
        # The profile's .env has been read by now, and may have set some again.
        drop_kanban_variables()
        check_provider()
        # A loaded session would otherwise keep the model of the run that began it.
        card = {"model": SETTINGS["model"], "requested_provider": SETTINGS["provider"]}
        with patch.object(run_agent, "AIAgent", build_for_card):
            return make_agent(manager, **{**options, **card, "base_url": None, "api_mode": None})

    class CardAgent(server.HermesACPAgent):
        async def prompt(self, prompt: list[Any], session_id: str, **kwargs: Any) -> Any:
            check_tools(self.session_manager.get_session(session_id).agent)
            outcome.clear()
            response = await super().prompt(prompt=prompt, session_id=session_id, **kwargs)
            response.field_meta = {**(response.field_meta or {}), "muster": dict(outcome)}
            return response

    session.SessionManager._make_agent = make_for_card
    server.HermesACPAgent = CardAgent
    # Hermes takes a minute's silence for a no, and a person may need longer.
    server.make_approval_callback = partial(server.make_approval_callback, timeout=None)
    edit_approval.make_acp_edit_approval_requester = partial(
        edit_approval.make_acp_edit_approval_requester, timeout=None
    )


def main() -> None:
    if not all(map(find_spec, ["hermes_cli", "acp", "mcp"])):
        sys.exit(
            "Hermes needs its ACP and MCP extras. "
            f"Run: {sys.executable} -m pip install 'hermes-agent[acp,mcp]'"
        )
    drop_kanban_variables()
    # Hermes picks its profile from the arguments while it is being imported.
    sys.argv = ["hermes", "-p", SETTINGS["profile"], "acp"]
    from hermes_cli.main import main as hermes

    try:
        adapt()
    except (ImportError, AttributeError) as error:
        sys.exit(f"Muster cannot drive this release of Hermes ({error}). It works with 0.19.")
    hermes()


if __name__ == "__main__":
    main()
