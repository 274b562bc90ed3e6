import { HEARTBEAT_MIN_SECONDS } from "@/lib/model/conversations";
import { formatInterval, plural } from "@/lib/model/format";
import { epoch } from "@/lib/model/time";
import { latestCursor } from "@/lib/platform/events";
import { repeatersOf } from "../holds";
import { withdrawQueued } from "../messages";
import { pauseHeartbeat } from "../timers";
import { describeNext, type Handler, invalid, type Request, takeFlags, takeInterval } from "./command";
import { gistOf, readControl } from "./control";

const NONE = "There is no heartbeat. Set one with /heartbeat every 5m TEXT.";

export const heartbeat: Handler = async (request, text) => {
  const { ctx, chat } = request;
  const word = readControl(text);
  const now = epoch(ctx.now);
  if (word === "status") return describe(request);
  if (word === null) return set(request, text);
  if (!chat.heartbeat) throw invalid(NONE);
  if (word === "resume") {
    chat.heartbeat = { ...chat.heartbeat, status: "active", reason: null, next_at: now + chat.heartbeat.seconds };
    chat.failures = 0;
  } else await pauseHeartbeat(ctx, chat, `Paused by ${ctx.actor.name}.`);
  if (word === "pause" || word === "resume") return describe(request);
  chat.heartbeat = null;
  return "The heartbeat is cleared.";
};

async function set(request: Request, text: string): Promise<string> {
  const { ctx, chat, replyTo, id } = request;
  const replaced = chat.heartbeat;
  const { head, flags } = takeFlags(text, ["watch"]);
  const { seconds, rest: prompt } = takeInterval([head, ...flags.values()].join(" ").trim());
  if (seconds === null || prompt === "" || (replaced && gistOf(prompt) === ""))
    throw invalid("Say how often, and what to do: /heartbeat every 5m Check the deploy.");
  if (seconds < HEARTBEAT_MIN_SECONDS)
    throw invalid(`A heartbeat's least interval is ${HEARTBEAT_MIN_SECONDS} seconds.`);
  await withdrawQueued(ctx, chat, ["heartbeat"]);
  chat.heartbeat = {
    id,
    status: "active",
    reason: null,
    reply_to: replyTo,
    prompt,
    seconds,
    watch: flags.has("watch"),
    cursor: await latestCursor(ctx),
    next_at: epoch(ctx.now) + seconds,
    ticks: 0,
    skipped: 0,
  };
  return (await describe(request)) + (replaced ? `\n\nIt replaces this one:\n${replaced.prompt}` : "");
}

async function describe({ ctx, chat }: Request): Promise<string> {
  const { heartbeat: state } = await repeatersOf(ctx, chat);
  if (!state) return NONE;
  const { status, reason, seconds, watch, next_at, ticks, prompt } = state;
  const when = `every ${formatInterval(seconds)}${watch ? ", if the board has changed" : ""}`;
  const next = next_at === null ? reason : describeNext(next_at, epoch(ctx.now));
  return `The heartbeat is ${status}: ${when}, with ${plural(ticks, "tick")} so far. ${next}\n${prompt}`;
}
