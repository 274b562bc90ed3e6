import { basename } from "node:path";
import type { Output } from "@/lib/api/operations/types";
import type { Bounds } from "@/lib/platform/system/bounds";
import { type Copied, digestAt, type Frozen, pathIn } from "./transfer";

const CHANGED =
  "changed after it was copied, so the copy is not the file that was checked. Let whatever writes it finish before you hand off. If a gate or a service rewrites it, hand off a copy under another name";
const OTHER_IN_CHECKOUT =
  "is not the same as that file in the gates' clean checkout of your commit, so they did not check what would be delivered. If git converts its line ends, convert yours. If a gate makes it anew, hand off a copy under another name";

interface Watched {
  result: Frozen;
  /** Where a gate would find it. */
  path: string;
  sha256: string;
  origin: "copied" | "copied earlier" | "attached";
  isSeen: boolean;
}

/** A hand-off's stored artifacts, which must be the very bytes that its gates find. */
export class FrozenArtifacts {
  private readonly results: Frozen[] = [];
  private readonly watched: Watched[] = [];
  private hasGateRun = false;

  /** An attachment stands for a declared artifact only if the workspace has no such file. */
  constructor(
    private readonly workspace: Bounds,
    copies: Copied[],
    attached: Output<"runner.beginChecks">["attached"],
  ) {
    for (const declared of new Set([...copies, ...attached].map((one) => one.declared))) {
      const { copy, ...result }: Copied = copies.find((one) => one.declared === declared) ?? { declared };
      const standIn = attached.find((one) => one.declared === declared);
      const own = pathIn(workspace, declared);
      this.results.push(result);
      if (copy) this.watched.push({ result, ...copy, origin: "copied", isSeen: false });
      else if (result.problem !== undefined) continue;
      else if (standIn) {
        const { attachment_id, sha256, source_path: source } = standIn;
        result.attachment_id = attachment_id;
        const origin = source === null ? "attached" : "copied earlier";
        this.watched.push({ result, path: source ?? own ?? basename(declared), sha256, origin, isSeen: false });
      } else if (own === null) result.problem = "lies outside the workspace. Copy it there, or attach it to the card";
    }
  }

  /** Notices a copy that was taken while its file was still being written. */
  async confirm(): Promise<void> {
    for (const one of this.sound()) {
      if (one.origin === "copied" && (await digestAt(this.workspace, one.path)) !== one.sha256)
        one.result.problem = CHANGED;
    }
  }

  /** Compares each artifact with what a gate has just had before it: in the workspace, or else in `checkout`. */
  readonly afterGate = async (checkout?: string): Promise<void> => {
    this.hasGateRun = true;
    for (const one of this.sound()) {
      const found = await digestAt(checkout === undefined ? this.workspace : { root: checkout }, one.path);
      if (found === one.sha256) one.isSeen = true;
      else if (found !== null || (checkout === undefined && one.origin !== "attached"))
        one.result.problem = describe(one, checkout !== undefined);
    }
  };

  report(): Frozen[] {
    const unseen = this.hasGateRun ? this.sound().filter(({ isSeen }) => !isSeen) : [];
    return this.results.map((result) =>
      unseen.some((one) => one.result === result) ? { ...result, unseen: true } : result,
    );
  }

  private sound(): Watched[] {
    return this.watched.filter(({ result }) => result.problem === undefined);
  }
}

function describe({ origin, path }: Watched, isInCheckout: boolean): string {
  if (origin === "copied") return isInCheckout ? OTHER_IN_CHECKOUT : CHANGED;
  return `is an attachment that differs from what the gates found at ${path}, so they did not check what would be delivered. Attach the file as it is in the workspace, or put yours there`;
}
