import { SYSTEM } from "@/lib/model/access";
import type { CheckView } from "@/lib/model/checks";
import { messageOf } from "@/lib/model/errors";
import { firstLine } from "@/lib/model/format";
import type { ModelUsage } from "@/lib/model/views/orchestration";
import { type App, type Context, inReadTransaction } from "@/lib/platform/context";
import type { Model } from "@/lib/platform/db";
import { modelFor, UnusableAnswer } from "@/lib/platform/llm";
import { askJudge } from "./ask";
import type { JudgeBrief } from "./brief";

/** What came of asking the judge once. */
export interface Hearing {
  /** It holds the verdict under `judge`. Without a verdict it has neither passed nor failed, and says "Unjudged". */
  check: CheckView;
  /** Why there is no verdict. */
  error?: string;
  usage?: ModelUsage;
}

/**
 * Asks the judge about a card or a conversation, outside any transaction, and rejects only once `signal` has aborted.
 * `briefFor` may throw to refuse the judge's model, which counts as a failure of the judge.
 */
export async function hearJudge(
  app: App,
  briefFor: (ctx: Context, model: Model) => JudgeBrief | Promise<JudgeBrief>,
  signal: AbortSignal,
): Promise<Hearing> {
  const label = { kind: "judge", name: "The judge" } as const;
  try {
    const { model, brief } = await inReadTransaction({ app, actor: SYSTEM }, async (ctx) => {
      const judge = await modelFor(ctx, "judge");
      return { model: judge, brief: await briefFor(ctx, judge) };
    });
    const { verdict, usage } = await askJudge(app, model, brief, signal);
    const passed = verdict.verdict === "done";
    const skipped = passed && brief.contract?.criteria.length && verdict.findings.find(({ met }) => met === null);
    if (skipped) {
      throw new UnusableAnswer(model, `it says done, with no finding on "${firstLine(skipped.criterion, 80)}".`, usage);
    }
    return { check: { ...label, passed, detail: verdict.reason, judge: { ...verdict, model: model.modelId } }, usage };
  } catch (thrown) {
    signal.throwIfAborted();
    const error = messageOf(thrown);
    const usage = thrown instanceof UnusableAnswer ? thrown.usage : undefined;
    return { check: { ...label, passed: null, detail: `Unjudged: ${error}` }, error, usage };
  }
}
