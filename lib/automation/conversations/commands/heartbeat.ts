import { HEARTBEAT_MIN_SECONDS } from "@/lib/model/conversations";
import { formatInterval, plural } from "@/lib/model/format";
import { epoch } from "@/lib/model/time";
import type { HeartbeatState } from "@/lib/model/views/conversations";
import { latestCursor } from "@/lib/platform/events";
import { withdrawQueued } from "../messages";
import { pauseHeartbeat } from "../timers";
import { describeNext, type Handler, invalid, type Request, takeFlags, takeInterval } from "./command";

const NONE = "There is no heartbeat. Set one with /heartbeat every 5m TEXT.";

export const heartbeat: Handler = async (request, text) => {
  const { ctx, chat } = request;
  const word = text.toLowerCase();
  const now = epoch(ctx.now);
  if (word === "" || word === "status") return chat.heartbeat ? describe(chat.heartbeat, now) : NONE;
  if (!["pause", "resume", "clear", "stop"].includes(word)) return describe(await set(request, text), now);
  if (!chat.heartbeat) throw invalid(NONE);
  if (word === "resume") {
    chat.heartbeat = { ...chat.heartbeat, status: "active", reason: null, next_at: now + chat.heartbeat.seconds };
    chat.failures = 0;
  } else await pauseHeartbeat(ctx, chat, `Paused by ${ctx.actor.name}.`);
  if (word === "pause" || word === "resume") return describe(chat.heartbeat, now);
  chat.heartbeat = null;
  return "The heartbeat is cleared.";
};

async function set({ ctx, chat, replyTo }: Request, text: string): Promise<HeartbeatState> {
  const { head, flags } = takeFlags(text, ["watch"]);
  const { seconds, rest: prompt } = takeInterval([head, ...flags.values()].join(" ").trim());
  if (seconds === null || prompt === "")
    throw invalid("Say how often, and what to do: /heartbeat every 5m Check the deploy.");
  if (seconds < HEARTBEAT_MIN_SECONDS)
    throw invalid(`A heartbeat's least interval is ${HEARTBEAT_MIN_SECONDS} seconds.`);
  await withdrawQueued(ctx, chat, ["heartbeat"]);
  chat.heartbeat = {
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
  return chat.heartbeat;
}

function describe({ status, reason, seconds, watch, next_at, ticks, prompt }: HeartbeatState, now: number): string {
  const when = `every ${formatInterval(seconds)}${watch ? ", if the board has changed" : ""}`;
  const next = next_at === null ? reason : describeNext(next_at, now);
  return `The heartbeat is ${status}: ${when}, with ${plural(ticks, "tick")} so far. ${next}\n${prompt}`;
}
