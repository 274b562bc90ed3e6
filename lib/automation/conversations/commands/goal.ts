import { judgeIsSet, withGates } from "@/lib/cards";
import { DEFAULT_GOAL_TURNS, type GateSpec } from "@/lib/model/checks";
import type { GoalState } from "@/lib/model/views/conversations";
import type { Context } from "@/lib/platform/context";
import { continueGoal, dropGoalWork } from "../goal";
import { repeatersOf } from "../holds";
import { describeContract } from "../prompts";
import type { Chat } from "../store";
import { type Handler, invalid, type Request, removeNumbered, splitWord } from "./command";
import { checkContract, readGoal } from "./contract";
import { gistOf, newTextOf, readControl } from "./control";

const MAX_GATES = 20;
const UNCHECKED = "Nothing could check it: no judge is set. Add a gate with /goal gate add COMMAND.";
const FRESH = { reason: null, turns: 0, waits: 0, wait: null, idle_rounds: 0, evidence_seen: null };

export const goal: Handler = async (request, text) => {
  const { ctx, chat } = request;
  const [word, rest] = splitWord(text);
  if (word === "gate" && /^(add|remove|clear|list|$)/i.test(rest)) return gate(request, rest);
  switch (readControl(text)) {
    case "status":
      return chat.goal ? describe(request) : "There is no goal. Set one with /goal TEXT.";
    case "pause":
      if (present(chat).status !== "active") throw invalid(`The goal is ${present(chat).status} already.`);
      await dropGoalWork(ctx, chat);
      chat.goal = { ...present(chat), status: "paused", reason: `Paused by ${ctx.actor.name}.`, wait: null };
      return "The goal is paused. A turn that is under way may finish; /stop cuts it short.";
    case "resume":
      return resume(request);
    case "stop":
      present(chat);
      await dropGoalWork(ctx, chat);
      chat.goal = null;
      return "The goal is cleared.";
    default:
      return set(request, text);
  }
};

export const subgoal: Handler = async (request, text) => {
  const { ctx, chat } = request;
  const before = present(chat);
  const gist = gistOf(text);
  if (["", "list", "status", "show"].includes(gist)) return describe(request);
  const { criteria: old } = before.contract;
  const [, number] = /^(?:remove|delete|drop) (?:number )?(\d+)$/.exec(gist) ?? [];
  const clears = /^clear( all| them)*$/.test(gist);
  if (!number && !clears && readControl(text))
    throw invalid("Write /subgoal TEXT, /subgoal remove N or /subgoal clear.");
  const criteria = number ? removeNumbered(old, number, "criterion") : clears ? [] : [...old, text];
  if (criteria.length > old.length && !(await judgeIsSet(ctx))) {
    throw invalid(
      "Only a judge can check a criterion, and none is set. Add a gate instead, with /goal gate add COMMAND.",
    );
  }
  chat.goal = { ...before, contract: checkContract({ ...before.contract, criteria }) };
  return (await describe(request)) + (before.status === "done" ? "\nGo on with /goal resume." : "");
};

export const gate: Handler = async (request, text) => {
  const { ctx, chat } = request;
  const before = present(chat);
  const [word, rest] = splitWord(text);
  let { gates } = before;
  if (word === "add" && rest) gates = await addGates(ctx, gates, [rest]);
  else if (word === "remove") gates = removeNumbered(gates, rest.startsWith("-") ? rest : gistOf(rest), "gate");
  else if (/^clear( all| them)*$/.test(gistOf(text))) gates = [];
  else if (readControl(text) !== "status") throw invalid("Write gate add COMMAND, gate remove N or gate clear.");
  chat.goal = { ...before, gates };
  return before.reason === UNCHECKED && gates.length > 0 ? resume(request) : describe(request);
};

async function set(request: Request, typed: string): Promise<string> {
  const { ctx, chat, replyTo, id } = request;
  const text = newTextOf("goal", typed, chat.goal && { status: chat.goal.status, words: chat.goal.title });
  const replaced = chat.goal?.status === "done" ? null : chat.goal;
  const { title, contract, turns, gates: written } = readGoal(text);
  const gates = await addGates(ctx, [], written);
  await dropGoalWork(ctx, chat);
  const budget = { max_turns: turns ?? DEFAULT_GOAL_TURNS, max_turns_given: turns !== null };
  chat.goal = { ...FRESH, ...budget, id, status: "active", title, contract, gates, reply_to: replyTo };
  if (await isCheckable(ctx, chat.goal)) {
    await continueGoal(ctx, chat, "Work toward this goal. It is checked after each turn, so end with your evidence.");
  } else chat.goal = { ...chat.goal, status: "paused", reason: UNCHECKED };
  return (await describe(request)) + (replaced ? `\n\nIt replaces this one:\n${describeContract(replaced)}` : "");
}

async function resume(request: Request): Promise<string> {
  const { ctx, chat } = request;
  const before = present(chat);
  if (before.status === "active" && !before.wait) throw invalid("The goal is under way already.");
  if (!(await isCheckable(ctx, before))) throw invalid(UNCHECKED);
  chat.goal = { ...before, ...(before.status === "active" ? { wait: null } : FRESH), status: "active" };
  await continueGoal(ctx, chat, "Go on with this goal. It is checked after each turn, so end with your evidence.");
  return describe(request);
}

async function addGates(ctx: Context, gates: GateSpec[], written: string[]): Promise<GateSpec[]> {
  if (gates.length + written.length > MAX_GATES) throw invalid(`A goal is limited to ${MAX_GATES} gates.`);
  if (written.some((command) => command.includes("\0"))) throw invalid("A gate must not contain a NUL character.");
  return withGates(ctx, gates, written);
}

async function isCheckable(ctx: Context, { gates }: GoalState): Promise<boolean> {
  return gates.length > 0 || judgeIsSet(ctx);
}

function present({ goal }: Chat): GoalState {
  if (!goal) throw invalid("There is no goal. Set one with /goal TEXT.");
  return goal;
}

async function describe({ ctx, chat }: Request): Promise<string> {
  const state = present(chat);
  const { status, turns, max_turns, reason, wait } = (await repeatersOf(ctx, chat)).goal ?? state;
  const standing = [`The goal is ${status}, with ${turns} of ${max_turns} turns used.`, reason, wait?.reason];
  return `${standing.filter(Boolean).join(" ")}\n${describeContract(state)}`;
}
