import { openAttention, resolveAttention } from "@/lib/cards/attention";
import { SYSTEM } from "@/lib/model/access";
import { type CheckView, unjudged } from "@/lib/model/checks";
import { messageOf } from "@/lib/model/errors";
import { firstLine } from "@/lib/model/format";
import { Redactor } from "@/lib/model/redact";
import type { ModelUsage } from "@/lib/model/views/orchestration";
import { type App, type Context, inReadTransaction, type WriteContext } from "@/lib/platform/context";
import type { Model } from "@/lib/platform/db";
import { type FailureFacts, factsOf, modelFor, unusableAnswer } from "@/lib/platform/llm";
import { knownSecrets } from "@/lib/runs";
import { askJudge } from "./ask";
import type { JudgeBrief } from "./brief";
import { sameModel } from "./same-model";

const ALERT_KEY = "judge:down";

/** What came of asking the judge once. */
export interface Hearing {
  /** It holds the verdict under `judge`. Without a verdict it has neither passed nor failed, and says "Unjudged". */
  check: CheckView;
  /** Why there is no verdict. */
  failure?: FailureFacts & { error: string };
  usage?: ModelUsage;
}

interface Case {
  brief: JudgeBrief;
  /** The models that did the work. One of them may send it back, but never pass it. */
  makers: string[];
}

/**
 * Asks the judge about a card or a conversation, outside any transaction, and rejects only once `signal` has aborted.
 * `prepare` may throw to refuse the judge's model, which counts as a failure of the judge.
 */
export async function hearJudge(
  app: App,
  prepare: (ctx: Context, model: Model) => Case | Promise<Case>,
  signal: AbortSignal,
): Promise<Hearing> {
  try {
    const { model, brief, makers } = await inReadTransaction({ app, actor: SYSTEM }, async (ctx) => {
      const judge = await modelFor(ctx, "judge");
      const heard = await prepare(ctx, judge);
      // A diff shows the secrets that a repository already holds, and the provider must not get those.
      return { model: judge, ...heard, brief: new Redactor(await knownSecrets(ctx)).value(heard.brief) };
    });
    const { verdict, usage, answeredBy } = await askJudge(app, model, brief, signal);
    const passed = verdict.verdict === "done";
    const skipped = passed && brief.contract?.criteria.length && verdict.findings.find(({ met }) => met === null);
    if (skipped)
      throw unusableAnswer(model, `it says done, with no finding on "${firstLine(skipped.criterion, 80)}".`, usage);
    const own = passed && objectionToOwn(makers, [model.modelId, answeredBy ?? model.modelId]);
    if (own) return unheard(own, { usage, isLasting: true });
    const judge = { ...verdict, model: model.modelId };
    return { check: { kind: "judge", name: "The judge", passed, detail: verdict.reason, judge }, usage };
  } catch (thrown) {
    signal.throwIfAborted();
    return unheard(messageOf(thrown), factsOf(thrown));
  }
}

function unheard(error: string, facts: FailureFacts): Hearing {
  return { check: unjudged(error), failure: { ...facts, error }, usage: facts.usage };
}

/** The objection to a judge that goes by these ids, if it is one of the models that did the work. */
export function objectionToOwn(makers: string[], judgeIds: string[]): string | null {
  const shared = makers.find((maker) => judgeIds.some((id) => sameModel(maker, id)));
  return shared ? `The judge's model is the maker's own (${shared}). Give another model the judge role.` : null;
}

/** Tells the admins, once, that work is going on or stopping without verdicts. */
export function alertOfJudge(ctx: WriteContext, error: string): Promise<void> {
  const about = { title: "The judge gives no verdict", detail: error, link: "/settings/models" };
  return openAttention(ctx, ALERT_KEY, { kind: "alert", role: "admin", ...about });
}

export function clearJudgeAlert(ctx: WriteContext): Promise<void> {
  return resolveAttention(ctx, ALERT_KEY);
}
