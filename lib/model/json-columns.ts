// The type of every column that holds JSON, by table: `cardJson.gates.read(card)`, `cardJson.gates.write(gates)`.
// The values of Setting differ by key, and are declared in lib/platform/context/settings.ts.
// Stored rows and board archives outlive a release, so a field that is added to one of these types must be optional.
// A query never looks inside JSON. Give it a column of its own, as Conversation.hasLiveLoop is.

import type { Grant, Permission, Role } from "./access";
import type { ViewSettings } from "./board-view";
import type { BreakerView, CheckView, GateSpec, GoalContract } from "./checks";
import type { Metadata } from "./fields";
import type { Question } from "./forms";
import type { GoalEvidence, Pending, Submission } from "./handoffs";
import type { JobSpec } from "./jobs";
import { list, nullable, required, table } from "./json-codec";
import type { LaneConfig } from "./lanes";
import type { Plan } from "./plans";
import type { BoardPolicy } from "./policy";
import type { Schedule } from "./schedules";
import type { SecretMarks } from "./secrets";
import type { Confinement, ConfinementAbility } from "./views/confinement";
import type { GoalState, HeartbeatState, LoopState } from "./views/conversations";
import type { ScanProgress } from "./views/doc-watch";
import type { ChoreAnswer, ChoreRequest } from "./views/git-work";
import type { ArtifactView, ChangesView } from "./views/history";
import type { GatePolicy, Offer } from "./views/hosts";
import type { SubscriptionDetails } from "./views/notifications";
import type { StoredPeerTask } from "./views/peer-task";

export const boardJson = table({
  policy: required<Partial<BoardPolicy>>(),
  env: required<Record<string, string>>(),
  secretEnv: nullable<SecretMarks>(),
});

export const cardJson = table({
  blockCounts: nullable<Record<string, number>>(),
  gates: list<GateSpec>(),
  goal: nullable<GoalContract>(),
  evidenceSeen: list<string>(),
  breaker: nullable<BreakerView>(),
  hostLabels: list<string>(),
  skills: list<string>(),
});

export const runJson = table({
  grant: nullable<Grant>(),
  evidence: nullable<Pending>(),
  peerTask: nullable<StoredPeerTask>(),
  metadata: nullable<Metadata>(),
  submission: nullable<Submission>(),
  confinement: nullable<Confinement>(),
});

/** The run of a job or a conversation keeps other values in two of those columns. */
export const errandRunJson = table({ evidence: nullable<GoalEvidence>(), submission: nullable<{ reply: string }>() });

export const handoffJson = table({
  artifacts: required<ArtifactView[]>(),
  checks: required<CheckView[]>(),
  changes: nullable<ChangesView>(),
  metadata: nullable<Metadata>(),
});

/** The payload as it was stored. `readEvent` gives it the type of its kind. */
export const eventJson = table({ payload: nullable<Record<string, unknown>>() });

export const gateJson = table({ files: required<string[]>() });
export const repositoryJson = table({ copy: list<string>(), gates: list<GateSpec>() });
export const landingJson = table({ checks: list<CheckView>(), conflicts: list<string>() });
export const pullRequestJson = table({ seen: list<string>() });
export const choreJson = table({ request: required<ChoreRequest>(), answer: nullable<ChoreAnswer>() });
export const proposalJson = table({ content: required<Plan>() });
export const formJson = table({ fields: required<Question[]>(), gates: required<string[]>() });
export const laneJson = table({ config: required<Partial<LaneConfig>>() });
export const personJson = table({ roles: required<Role[]>(), boards: nullable<string[]>() });
export const savedViewJson = table({ settings: required<ViewSettings>() });
export const subscriptionJson = table({ details: nullable<SubscriptionDetails>() });
export const docScanJson = table({ replyTo: list<string>(), progress: nullable<ScanProgress>() });

export const jobJson = table({
  spec: required<JobSpec>(),
  timing: required<Schedule>(),
  permissions: required<readonly Permission[]>(),
});

export const conversationJson = table({
  permissions: required<readonly Permission[]>(),
  goal: nullable<GoalState>(),
  heartbeat: nullable<HeartbeatState>(),
  loop: nullable<LoopState>(),
});

/** A report has `checks`, a command has its sender's `permissions`, and a notice that started a turn has `wake`. */
export const messageJson = table({
  data: nullable<{ checks?: CheckView[]; permissions?: readonly Permission[]; wake?: true }>(),
});

export const hostJson = table({
  labels: required<string[]>(),
  gates: required<GatePolicy>(),
  offers: required<Offer[]>(),
  allowedLanes: nullable<string[]>(),
  canConfine: nullable<ConfinementAbility>(),
});

/** The Credential of a join code keeps, as its label, the lanes that its host may serve. */
export const joinCodeJson = table({ label: nullable<string[]>() });

export const importedCardJson = table({ rows: required<Record<string, number>>() });

/** The ImportedItem of a board. */
export const importedBoardJson = table({ value: required<{ row: number; digest: string } | null>() });
