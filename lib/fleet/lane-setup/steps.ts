import { isAgentKind } from "@/lib/model/lanes";
import { hasLaneRoom, isRemote } from "@/lib/model/placement";
import type { FleetView, LaneView } from "@/lib/model/views/fleet";
import type { TestStepView } from "@/lib/model/views/lane-setup";
import { hostsFor } from "@/lib/model/why-host";
import type { Run } from "@/lib/platform/db";

interface Evidence {
  lane: string;
  fleet: FleetView;
  run: Run | null;
  commented: boolean;
  codeWord: string | null;
  /** Why nothing more is waited for, or null while there is time. */
  givenUp: string | null;
}

type Verdict = Omit<TestStepView, "name">;
type Step = (evidence: Evidence, lane: LaneView | undefined) => Verdict;

const passed = (detail: string | null = null): Verdict => ({ state: "passed", detail });
const failed = (detail: string): Verdict => ({ state: "failed", detail });
const unknown = (detail: string): Verdict => ({ state: "unknown", detail });

/** A probe's card needs no label or workspace, so it fits any host. */
const PROBE = { id: "" };

const ADVICE: Record<string, string> = {
  unauthorized: "Workers do not inherit the server's keys: sign the agent in, or pass its key on to the lane.",
  rate_limited: "The provider is limiting requests. Test again when the lane's pause is over.",
  protocol_violation: "A worker must report: an agent with kanban_complete, a command with muster complete.",
};

const STEPS: Record<string, Step> = {
  "Not paused": ({ run, fleet, lane: name }, lane) => {
    if (run) return passed();
    if (!lane) return failed("The lane has been removed.");
    const pause = fleet.pause ?? lane.pause;
    if (!pause) return passed();
    const [what, flag] = fleet.pause ? ["Everything", "--all"] : ["The lane", `--lane ${name}`];
    return failed(`${what} is paused${pause.reason ? ` (${pause.reason})` : ""}. Resume it: muster resume ${flag}`);
  },
  "Host ready": ({ run, fleet, lane }) => {
    const hosts = hostsFor(PROBE, lane, fleet);
    if (run || Array.isArray(hosts)) return passed();
    if (hosts.code === "dispatcher_down") return failed("The dispatcher is not running. Start it: muster up");
    return failed(`${hosts.reason}. See: ${hosts.command}`);
  },
  "Worker started": (evidence) => {
    const { run, fleet } = evidence;
    if (run?.outcome === "spawn_failed") return failed(run.error ?? "It could not be started.");
    if (run?.workerPid || run?.peerTask || run?.endedAt) return passed();
    if (run) return waiting(evidence, "The worker was starting");
    const hosts = hostsFor(PROBE, evidence.lane, fleet);
    const full =
      Array.isArray(hosts) && !hosts.some((host) => host.running < host.slots && hasLaneRoom(host, evidence.lane));
    return waiting(evidence, full ? "The probe was waiting for a free slot" : "The probe was waiting to be claimed");
  },
  "Reached the board": (evidence, lane) => {
    const { run, commented } = evidence;
    if (!commented && !run?.endedByWorker && !succeeded(run)) return unreported(evidence, lane);
    if (lane?.kind === "a2a") return unknown("Not needed: Muster reports for a peer.");
    if (isRemote(run?.host) && !commented) return unknown("Its host may have reported for it, when it exited.");
    return !isRemote(run?.host) && lane?.settings?.finish_on_exit
      ? unknown("Not needed: this lane finishes on exit.")
      : passed();
  },
  Reported: (evidence, lane) => (succeeded(evidence.run) ? passed() : unreported(evidence, lane)),
  "Read the card": ({ run, codeWord }, lane) => {
    if (codeWord && run?.summary?.includes(codeWord)) return passed();
    const detail = "Its summary lacks the code word that the card asked for.";
    if (lane?.kind === "a2a") return unknown(`${detail} A peer with a fixed job need not give it.`);
    return lane && isAgentKind(lane.kind) ? failed(detail) : unknown(`${detail} A script need not give it.`);
  },
  Usage: ({ run, givenUp }) => {
    // An agent tells its usage only as its turn ends, which is after it has reported.
    if (!run?.releasedAt && !givenUp) return { state: "waiting", detail: null };
    const parts = [
      run?.model,
      typeof run?.inputTokens === "number" && `${run.inputTokens} tokens in`,
      typeof run?.outputTokens === "number" && `${run.outputTokens} out`,
      typeof run?.costUsd === "number" && `$${run.costUsd.toFixed(4)}`,
    ].filter(Boolean);
    return parts.length > 0 ? passed(parts.join(", ")) : unknown("The worker reported no tokens or cost.");
  },
};

/** Each step in order. None is judged until those before it are through. */
export function judgeSteps(evidence: Evidence): TestStepView[] {
  const lane = evidence.fleet.lanes.find(({ name }) => name === evidence.lane);
  let rest: Verdict | undefined;
  return Object.entries(STEPS).map(([name, judge]) => {
    const verdict = rest ?? judge(evidence, lane);
    if (verdict.state === "failed") rest = { state: "skipped", detail: null };
    if (verdict.state === "waiting") rest = verdict;
    return { name, ...verdict };
  });
}

function succeeded(run: Run | null): boolean {
  return run?.outcome === "completed" || run?.outcome === "review_requested";
}

function waiting({ givenUp }: Evidence, what: string, advice = ""): Verdict {
  return givenUp ? failed(`${what} when ${givenUp}.${advice}`) : { state: "waiting", detail: null };
}

function unreported(evidence: Evidence, lane: LaneView | undefined): Verdict {
  const { outcome, error, summary } = evidence.run ?? {};
  if (!outcome || (outcome === "cancelled" && evidence.givenUp)) {
    const asks = lane && isAgentKind(lane.kind) && lane.settings?.permissions === "ask";
    return waiting(evidence, "The worker had not reported", asks ? " It may have been waiting for a permission." : "");
  }
  const cause = error ?? `The run ended as ${outcome}${summary ? `: ${summary}` : ""}`;
  const advice = lane?.kind === "a2a" ? undefined : ADVICE[outcome];
  return failed(`${cause.replace(/\.$/, "")}. ${advice ?? ""}`.trim());
}
