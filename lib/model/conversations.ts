// This file is kept apart from the schemas, so that the CLI starts without loading zod.

export const MESSAGE_KINDS = ["person", "agent", "muster", "notice", "command", "goal", "heartbeat", "loop"] as const;
export type MessageKind = (typeof MESSAGE_KINDS)[number];

export const REPEATERS = ["goal", "heartbeat", "loop"] as const;
export type Repeater = (typeof REPEATERS)[number];

export const HEARTBEAT_MIN_SECONDS = 60;
export const LOOP_MIN_SECONDS = 30;
export const LOOP_PACE_SECONDS = { least: 60, most: 900 };
export const LOOP_MAX_TICKS = 100;
/** Turns in a row that may fail before a conversation's heartbeat and loop pause. */
export const MAX_FAILED_TURNS = 3;
/** Turns that notices may start in a row, with no message from a person. */
export const MAX_WAKES = 20;
/** Times that a judge is asked before the goal pauses. */
export const GOAL_JUDGE_TRIES = 5;

export const SLASH_COMMANDS: { usage: string; does: string }[] = [
  { usage: "/goal TEXT", does: "Work until it is proven. Lines such as verify:, gate: and turns: form its contract" },
  { usage: "/goal status|pause|resume|clear", does: "Show or control the goal" },
  { usage: "/goal --replace TEXT", does: "Give up the goal and its gates for a new one" },
  { usage: "/goal gate add COMMAND", does: "Add a command that must pass; also gate remove N and gate clear" },
  { usage: "/subgoal TEXT", does: "Add a criterion; also remove N and clear" },
  { usage: "/heartbeat every 5m TEXT", does: "Check in while idle. With --watch, only if the board has changed" },
  { usage: "/heartbeat status|pause|resume|clear", does: "Show or control the heartbeat" },
  { usage: "/loop [5m] TEXT", does: "Repeat, at its own pace unless given one. Takes --times N and --until TEXT" },
  { usage: "/loop status|pause|resume|stop", does: "Show or control the loop" },
  { usage: "/loop --replace TEXT", does: "Give up the loop for a new one" },
  { usage: "/learn docs URL", does: "Read a documentation site, and make a held card of each new or changed page" },
  { usage: "/learn TEXT", does: "Have the agent draw a lesson, and propose it for a skill or for memory" },
  { usage: "/kanban VERB …", does: "Run a verb of the CLI, as yourself" },
  { usage: "/blueprint NAME …", does: "List blueprints, or fill one in" },
  { usage: "/stop", does: "Cut the turn short" },
  { usage: "/help", does: "List these" },
];

export function conversationPath(id: string): string {
  return `/conversations/${id}`;
}
