import { inWriteTransaction, type TaskContext, type WriteContext } from "@/lib/platform/context";

/** Does the work for real and rolls it back, so that a preview meets every rule that the real thing will. */
export async function rehearse<Value>(scope: TaskContext, work: (ctx: WriteContext) => Promise<Value>): Promise<Value> {
  let outcome: { value: Value } | undefined;
  try {
    return await inWriteTransaction(scope, async (ctx) => {
      outcome = { value: await work(ctx) };
      throw new Error("Rolling back a rehearsal");
    });
  } catch (error) {
    if (outcome) return outcome.value;
    throw error;
  }
}
