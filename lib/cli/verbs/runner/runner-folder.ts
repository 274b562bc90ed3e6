import { Refusal } from "@/lib/model/errors";
import { homeFrom } from "@/lib/platform/system/environment";
import type { Home } from "@/lib/platform/system/home";
import { insideWorker } from "../../identity";
import type { Session } from "../../session";

/** The runner's verbs need no board, and so no credential. Their code is loaded on demand, so that others start fast. */
export async function openRunnerFolder({
  io,
}: Session): Promise<{ home: Home; remote: typeof import("@/lib/runner/remote") }> {
  if (io.guest || insideWorker(io)) throw new Refusal("forbidden", "Only a host's owner may run `muster runner`.");
  return { home: homeFrom(io.env).forRunner(), remote: await import("@/lib/runner/remote") };
}
