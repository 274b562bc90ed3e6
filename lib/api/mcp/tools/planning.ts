import { overseers, type Tool, toolFor } from "../tool";

const audience = [overseers];
const proposing = { audience, omit: ["author"], required: ["task_id"] };

/** Turning one piece of work into many. */
export const PLANNING_TOOLS: Tool[] = [
  toolFor("kanban_create_graph", "cards.createGraph", { audience }),
  toolFor("kanban_swarm", "cards.swarm", { audience, omit: ["created_by"] }),
  toolFor("kanban_specify", "cards.specify", proposing),
  toolFor("kanban_decompose", "cards.decompose", proposing),
  toolFor("kanban_proposals", "proposals.list", { audience }),
  toolFor("kanban_accept_proposal", "proposals.accept", { audience }),
  toolFor("kanban_decline_proposal", "proposals.decline", { audience }),
];
