import { fireJob } from "@/lib/automation/jobs";
import { SYSTEM } from "@/lib/model/access";
import { Refusal } from "@/lib/model/errors";
import { TOKENS } from "@/lib/model/redact";
import { type App, inWriteTransaction } from "@/lib/platform/context";
import { sha256 } from "@/lib/platform/system/random";
import { type HookRequest, REPLAY_WINDOW_SECONDS, readSignature } from "./signatures";

/** A job with no secret is checked against this one, so that an unknown job takes as long as a wrong signature. */
const DECOY = `whsec_${Buffer.alloc(32).toString("base64")}`;

export interface SignedHook extends HookRequest {
  jobId: string;
  secret: string;
  requestKey: string;
  /** It had already come when its signature was checked. */
  isRepeat: boolean;
}

export interface HookAnswer {
  status: "fired" | "repeat" | "skipped" | "idle";
  firing_id: number | null;
  reason: string | null;
}

function unsigned(): Refusal {
  const window = `${REPLAY_WINDOW_SECONDS / 60} minutes`;
  return new Refusal(
    "unauthenticated",
    `No job accepts this request. Check the address, the signature, and that its timestamp is within ${window} of now.`,
  );
}

/** Only reads, so that a stranger never holds the write lock. */
export async function verifyJobHook(app: App, jobId: string, request: HookRequest): Promise<SignedHook> {
  const job = await app.database.read((db) =>
    db.job.findUnique({ where: { id: jobId }, select: { webhookSecret: true } }),
  );
  const signature = readSignature(job?.webhookSecret ?? DECOY, request, app.clock.now());
  if (!job?.webhookSecret || !signature) throw unsigned();
  const requestKey = sha256(signature.id);
  const first = await app.database.read((db) =>
    db.firing.findFirst({ where: { jobId, requestKey }, select: { id: true } }),
  );
  return { ...request, jobId, secret: job.webhookSecret, requestKey, isRepeat: first !== null };
}

export function fireJobHook(app: App, { jobId, secret, requestKey, headers, body }: SignedHook): Promise<HookAnswer> {
  return inWriteTransaction({ app, actor: SYSTEM }, async (ctx) => {
    const job = await ctx.db.job.findUnique({ where: { id: jobId } });
    // The secret may have been replaced since the signature was checked.
    if (job?.webhookSecret !== secret) throw unsigned();
    const first = await ctx.db.firing.findFirst({ where: { jobId, requestKey }, select: { id: true } });
    if (first) return { status: "repeat", firing_id: first.id, reason: "This signed request has come before." };
    if (job.state !== "scheduled") return idle(`The job is ${job.state}, so it stays idle.`);
    if (isPing({ headers, body })) return idle("A ping only tests the signature, which is right.");

    const context = TOKENS.text(body.toString()).replaceAll("\0", "\uFFFD") || undefined;
    const { id, state, reason } = await fireJob(ctx, job, { trigger: "webhook", context, requestKey });
    return state === "skipped"
      ? { status: "skipped", firing_id: id, reason }
      : { status: "fired", firing_id: id, reason: null };
  });
}

/** The header is not signed, so a ping is known by its body too. */
function isPing({ headers, body }: HookRequest): boolean {
  if (headers.get("x-github-event") === "ping") return true;
  const text = body.toString();
  try {
    const payload: unknown = JSON.parse(
      text.startsWith("payload=") ? (new URLSearchParams(text).get("payload") ?? "") : text,
    );
    return payload instanceof Object && "zen" in payload && "hook_id" in payload;
  } catch {
    return false;
  }
}

function idle(reason: string): HookAnswer {
  return { status: "idle", firing_id: null, reason };
}
