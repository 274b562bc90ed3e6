import { delimiter, dirname } from "node:path";
import type { AssignmentView } from "@/lib/model/views/runner";
import { MARKER_VARIABLE } from "@/lib/platform/system/processes";
import type { RunnerHost } from "./host";
import type { WorkerUser } from "./worker-user";

/** Enough to find programs, speak the user's language and trust the usual certificates. Nothing here is a secret. */
const INHERITED =
  /^(PATH|HOME|USER|LOGNAME|SHELL|TERM|TZ|TMPDIR|LANG|LANGUAGE|LC_[A-Z]+|XDG_(CONFIG|DATA|CACHE|STATE)_HOME|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS)$/;

export interface RunFolders {
  workspace: string;
  inputs: string;
}

/** A run's environment is built up from nothing, so that the runner's own secrets cannot leak by omission. */
export function runEnvironment(
  host: RunnerHost,
  assignment: AssignmentView,
  folders: RunFolders,
  user?: WorkerUser,
): Record<string, string> {
  const { card, lane } = assignment;
  const inherits = (name: string): boolean => INHERITED.test(name) && !(user && /^(XDG_|TMPDIR)/.test(name));
  const inherited = Object.entries(host.env).filter(([name]) => inherits(name) || lane.config.pass_env.includes(name));
  const configured: Record<string, string | undefined> = {
    ...Object.fromEntries(inherited),
    ...user?.env,
    ...assignment.env,
    ...lane.config.env,
  };
  const variables: Record<string, string | null | undefined> = {
    ...configured,
    PATH: [host.binFolder, configured.PATH ?? "/usr/local/bin:/usr/bin:/bin"].join(delimiter),
    PWD: folders.workspace,
    MUSTER_URL: host.apiUrl,
    MUSTER_BOARD: assignment.board,
    [`MUSTER_${assignment.subject === "landing" ? "CARD" : assignment.subject.toUpperCase()}`]: card.id,
    MUSTER_RUN_ID: String(assignment.run_id),
    MUSTER_WORKSPACE: folders.workspace,
    MUSTER_INPUTS: folders.inputs,
    MUSTER_TENANT: card.tenant ?? "",
    MUSTER_LANE: lane.name,
    MUSTER_MODEL: card.model,
    MUSTER_PROVIDER: card.provider,
    MUSTER_EFFORT: card.reasoning_effort,
    MUSTER_BRANCH: assignment.worktree?.branch ?? assignment.landing?.head_branch,
    // Without its `.git`, a checkout must be no repository at all, and not part of one further up.
    GIT_CEILING_DIRECTORIES:
      card.workspace_kind === "worktree" ? dirname(folders.workspace) : configured.GIT_CEILING_DIRECTORIES,
    ...(lane.config.hermes_aliases &&
      assignment.subject === "card" && {
        HERMES_KANBAN_TASK: card.id,
        HERMES_KANBAN_BOARD: assignment.board,
        HERMES_KANBAN_RUN_ID: String(assignment.run_id),
        HERMES_KANBAN_WORKSPACE: folders.workspace,
        HERMES_KANBAN_BRANCH: assignment.worktree?.branch,
        HERMES_TENANT: card.tenant,
      }),
    [MARKER_VARIABLE]: assignment.marker,
  };
  return Object.fromEntries(
    Object.entries(variables).filter((entry): entry is [string, string] => typeof entry[1] === "string"),
  );
}
