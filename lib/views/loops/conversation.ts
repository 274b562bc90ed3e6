import { type Chat, repeatersOf } from "@/lib/automation/conversations";
import { currentGates } from "@/lib/cards";
import { policyOf } from "@/lib/cards/boards";
import {
  conversationPath,
  GOAL_JUDGE_TRIES,
  LOOP_MAX_TICKS,
  LOOP_PACE_SECONDS,
  MAX_FAILED_TURNS,
  type Repeater,
} from "@/lib/model/conversations";
import { firstLine, formatInterval } from "@/lib/model/format";
import { configOf } from "@/lib/model/lanes";
import { runTimeLimit } from "@/lib/model/policy";
import type { GoalState, HeartbeatState, LoopState } from "@/lib/model/views/conversations";
import type { ManifestView } from "@/lib/model/views/manifest";
import { describeAddress } from "@/lib/platform/outbox";
import { addLaneLimits, addLimit } from "./breakers";
import { addContract, addGates, addJudge } from "./checkers";
import { Form } from "./form";
import { addLane } from "./maker";
import type { Scene } from "./scene";
import { BUILT_IN, fromLane, fromPolicy, type Source, unlessDefault } from "./sources";

type Filler<State> = (form: Form, state: State, own: Source, model: string | null) => Promise<void>;

/** One for each of the goal, the heartbeat and the loop that is set. */
export async function conversationManifests(scene: Scene, conversation: Chat): Promise<ManifestView[]> {
  const { id, model } = conversation;
  const board = await scene.board(conversation.boardSlug);
  const lane = scene.lane(conversation.lane);
  const link = conversationPath(id);
  const shown = await repeatersOf(scene.ctx, conversation);
  const chat: Source = { kind: "conversation", name: null, link };

  async function describe<State extends GoalState | HeartbeatState | LoopState>(
    mechanism: Repeater,
    state: State | null,
    fill: Filler<State>,
  ): Promise<ManifestView[]> {
    if (!state) return [];
    const isForCli = mechanism === "loop" && conversation.loop?.prompt.startsWith("/");
    const form = new Form(scene, board, isForCli ? null : lane);
    const own: Source = { kind: "command", name: `/${mechanism}`, link };
    await fill(form, state, own, model);
    // A goal has no timer: each turn leads to the next.
    if (mechanism !== "goal") form.needsClock("conversations");
    if (isForCli) form.add("maker", "Command", "Muster's CLI, with no model", own);
    addLane(form, chat, { model, source: chat });
    form.ifBlank("maker", `There is no lane "${conversation.lane}".`);
    form.add("record", "History", "The conversation's transcript, whole", BUILT_IN);
    form.add("breaker", "Failed turns in a row", mechanism === "goal" ? 1 : MAX_FAILED_TURNS, BUILT_IN);
    const config = lane && configOf(lane);
    const limitedBy = lane && config?.max_runtime_seconds ? fromLane(lane) : fromPolicy(board, "max_runtime_seconds");
    if (!isForCli)
      addLimit(form, "run_time", runTimeLimit({ maxRuntimeSeconds: null }, config, policyOf(board)), limitedBy);
    await addLaneLimits(form);
    form.add("handoff", "Answers in", "The conversation", BUILT_IN);
    const elsewhere = state.reply_to && describeAddress(state.reply_to);
    form.add("handoff", "Also answers in", elsewhere, own);
    const title = firstLine("title" in state ? state.title : state.prompt, Number.POSITIVE_INFINITY);
    const ended = state.status === "done" || conversation.archivedAt !== null;
    const { status, reason } = shown[mechanism] ?? state;
    if (status === "held") form.add("trigger", "Held", reason, BUILT_IN);
    return [form.finish({ id, mechanism, title, state: status, link }, { ended })];
  }

  return [
    ...(await describe("goal", conversation.goal, fillGoal)),
    ...(await describe("heartbeat", conversation.heartbeat, fillHeartbeat)),
    ...(await describe("loop", conversation.loop, fillLoop)),
  ];
}

const fillGoal: Filler<GoalState> = async (form, goal, own, model) => {
  const { board, scene } = form;
  form.add("goal", "Works until it has proven", goal.title, own);
  addContract(form, goal.contract, own);
  form.add("trigger", "Repeats", "After each turn that leaves the goal unproven", BUILT_IN);
  addGates(form, await currentGates(scene.ctx, goal.gates), own);
  if (scene.judge) {
    await addJudge(form, model);
    form.needsClock("judge", "checker");
    form.add("breaker", "Tries to reach the judge", GOAL_JUDGE_TRIES, BUILT_IN);
  }
  form.ifBlank("checker", "Nothing can prove it. Add a gate with /goal gate add, or give a model the judge role.");
  addLimit(form, "turns", goal.max_turns, unlessDefault(!goal.max_turns_given, own));
  addLimit(form, "no_progress", policyOf(board).no_progress_limit, fromPolicy(board, "no_progress_limit"));
};

const fillHeartbeat: Filler<HeartbeatState> = async (form, heartbeat, own) => {
  form.add("goal", "Prompt", heartbeat.prompt, own);
  form.add("trigger", "Fires", `Every ${formatInterval(heartbeat.seconds)}, while idle`, own);
  form.add("trigger", "Only if", heartbeat.watch ? "The board has changed" : null, own);
  form.ifBlank("checker", "Nothing checks a heartbeat's replies. For a result that must be proven, set a /goal.");
};

const fillLoop: Filler<LoopState> = async (form, loop, own, model) => {
  const { least, most } = LOOP_PACE_SECONDS;
  form.add("goal", "Prompt", loop.prompt, own);
  form.add("goal", "Until", loop.until, own);
  const every = `Every ${formatInterval(loop.seconds)}`;
  const pace = `${every} for now, and from ${formatInterval(least)} to ${formatInterval(most)} at its own pace`;
  form.add("trigger", "Fires", loop.self_paced ? pace : every, unlessDefault(loop.self_paced, own));
  if (loop.until !== null) await addJudge(form, form.lane && model);
  else form.ifBlank("checker", "Only the maker's LOOP_COMPLETE says that it is done. With --until, the judge does.");
  form.add("breaker", "Ticks", loop.times ?? LOOP_MAX_TICKS, unlessDefault(loop.times === null, own));
};
