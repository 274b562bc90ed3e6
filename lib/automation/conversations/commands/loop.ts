import { judgeIsSet } from "@/lib/cards";
import { LOOP_MAX_TICKS, LOOP_MIN_SECONDS, LOOP_PACE_SECONDS } from "@/lib/model/conversations";
import { formatInterval, plural } from "@/lib/model/format";
import { epoch } from "@/lib/model/time";
import { repeatersOf } from "../holds";
import { withdrawQueued } from "../messages";
import { pauseLoop } from "../timers";
import {
  describeNext,
  type Handler,
  invalid,
  isForCli,
  type Request,
  splitWord,
  takeFlags,
  takeInterval,
} from "./command";
import { newTextOf, readControl } from "./control";

const NONE = "There is no loop. Start one with /loop TEXT.";

export const loop: Handler = async (request, text) => {
  const { ctx, chat } = request;
  const word = readControl(text);
  const now = epoch(ctx.now);
  if (word === "status") return describe(request);
  if (word === null) return set(request, text);
  if (!chat.loop) throw invalid(NONE);
  if (word === "resume") {
    if (chat.loop.status !== "paused") throw invalid(`The loop is not paused: it is ${chat.loop.status}.`);
    chat.loop = { ...chat.loop, status: "active", reason: null, next_at: now };
    chat.failures = 0;
  } else await pauseLoop(ctx, chat, `Paused by ${ctx.actor.name}.`);
  if (word === "pause" || word === "resume") return describe(request);
  const { ticks } = chat.loop;
  chat.loop = null;
  return `The loop has stopped after ${plural(ticks, "tick")}.`;
};

async function set(request: Request, typed: string): Promise<string> {
  const { ctx, chat, replyTo, id } = request;
  const text = newTextOf("loop", typed, chat.loop && { status: chat.loop.status, words: chat.loop.prompt });
  const replaced = chat.loop?.status === "done" ? null : chat.loop;
  const { head, flags } = takeFlags(text, ["times", "until"]);
  const [count, afterCount] = splitWord(flags.get("times") ?? "");
  const times = flags.has("times") ? Number(count) : null;
  if (times !== null && !(Number.isInteger(times) && times >= 1 && times <= LOOP_MAX_TICKS)) {
    throw invalid(`--times takes a whole number from 1 to ${LOOP_MAX_TICKS}.`);
  }
  const until = flags.get("until")?.replace(/^["'“](.*)["'”]$/s, "$1") ?? null;
  const { seconds, rest: prompt } = takeInterval(`${head} ${afterCount}`.trim());
  if (prompt === "") throw invalid("Say what to repeat, before any --until: /loop 5m Check the deploy --times 6.");
  if (until === "") throw invalid("--until takes a condition, such as --until the deploy is live.");
  if (until && !(await judgeIsSet(ctx)))
    throw invalid("--until needs a judge. An admin can give a model that role, in Settings.");
  if (prompt.startsWith("/") && !isForCli(prompt))
    throw invalid("Of the slash commands, a loop can repeat /kanban and /blueprint.");
  await withdrawQueued(ctx, chat, ["loop"]);
  chat.loop = {
    id,
    status: "active",
    reason: null,
    reply_to: replyTo,
    prompt,
    self_paced: seconds === null,
    seconds: seconds === null ? LOOP_PACE_SECONDS.least : Math.max(LOOP_MIN_SECONDS, seconds),
    times,
    until,
    next_at: epoch(ctx.now),
    ticks: 0,
    digest: null,
    tick_id: null,
    unjudged: null,
  };
  return (await describe(request)) + (replaced ? `\n\nIt replaces this one:\n${replaced.prompt}` : "");
}

async function describe({ ctx, chat }: Request): Promise<string> {
  const { loop: state } = await repeatersOf(ctx, chat);
  if (!state) return NONE;
  const { status, reason, self_paced, seconds, times, until, next_at, ticks, prompt } = state;
  const pace = `${self_paced ? "self-paced, now " : ""}every ${formatInterval(seconds)}`;
  const next = next_at === null ? (reason ?? "A tick is under way.") : describeNext(next_at, epoch(ctx.now));
  return `The loop is ${status}: ${pace}, with ${ticks} of at most ${times ?? LOOP_MAX_TICKS} ticks done. ${next}\n${prompt}${until ? `\nUntil: ${until}` : ""}`;
}
