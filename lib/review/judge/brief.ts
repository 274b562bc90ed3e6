import type { CheckView, GoalContract } from "@/lib/model/checks";
import type { Metadata } from "@/lib/model/fields";
import type { ArtifactView, ChangesView } from "@/lib/model/views/history";

/** All that a judge is given. Texts are whole: cutting them to fit is the prompt's job. */
export interface JudgeBrief {
  title: string;
  body: string | null;
  contract: GoalContract | null;
  /** What a reviewer last asked to have changed. */
  requestedChanges: string | null;
  /** False for a goal's turn that ended without a hand-off. Null in a conversation, where the reply is all there is. */
  claimsDone: boolean | null;
  summary: string | null;
  metadata: Metadata | null;
  /** What the worker said last in its turn. */
  reply: string | null;
  /** Each gate's check includes its output, and those of its files that the diff touches. */
  checks: CheckView[];
  changes: ChangesView | null;
  diff: string | null;
  /** `text` is the start of the file, or else the reason why it is not shown. */
  artifacts: (ArtifactView & { text: string })[];
  /** Live processes that the worker started. A wait can name these only. */
  processes: { pid: number; command: string }[];
  now: Date;
}
