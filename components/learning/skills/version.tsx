import clsx from "clsx";
import type { ReactNode } from "react";
import { Age } from "@/components/ui/age";
import { Link } from "@/components/ui/link";
import { Badge } from "@/components/ui/notice";
import { judgedCount, shortHash } from "@/lib/model/skills";
import { patchReviewPath, type SkillOutcomes, type SkillVersionView } from "@/lib/model/views/patches";

const OUTCOMES: [key: keyof SkillOutcomes, label: string, fill: string][] = [
  ["passed", "passed first time", "bg-ok"],
  ["failed_check", "failed a check", "bg-warn"],
  ["changes_requested", "sent back by a reviewer", "bg-warn/50"],
  ["rejected", "rejected", "bg-danger"],
  ["unknown", "unknown", "bg-edge"],
];

export function passRate(outcomes: SkillOutcomes): string {
  const judged = judgedCount(outcomes);
  return judged === 0 ? "Outcome unknown" : `${outcomes.passed} of ${judged} passed first time`;
}

export function Version({ version }: { version: SkillVersionView }): ReactNode {
  const { hash, current, first_seen_at, patch, outcomes, comparison, explanation, kept_by } = version;
  return (
    <li className="grid gap-x-6 gap-y-1.5 py-2.5 text-xs first:pt-0 last:pb-0 md:grid-cols-2">
      <div className="flex flex-col gap-1">
        <p className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <code>{shortHash(hash)}</code>
          {current && <Badge tone="accent">Current</Badge>}
          {comparison === "worse" && <Badge tone="danger">Worse</Badge>}
          {first_seen_at !== null && <Age of={first_seen_at} />}
          {patch !== null && (
            <Link href={patchReviewPath(patch)} className="link underline">
              Patch {patch}
            </Link>
          )}
        </p>
        <p className="text-muted">
          {explanation}{" "}
          {kept_by && (
            <>
              Kept by <bdi>{kept_by}</bdi>.
            </>
          )}
        </p>
      </div>
      <Outcomes of={outcomes} />
    </li>
  );
}

function Outcomes({ of }: { of: SkillOutcomes }): ReactNode {
  const seen = OUTCOMES.filter(([key]) => of[key] > 0);
  if (seen.length === 0) return <p className="text-muted">Unknown: no card has used it.</p>;
  return (
    <div className="flex flex-col gap-2 pt-1.5">
      <div aria-hidden className="flex h-1.5 gap-px overflow-hidden rounded-full">
        {seen.map(([key, , fill]) => (
          <span key={key} className={fill} style={{ flexGrow: of[key] }} />
        ))}
      </div>
      <p className="flex flex-wrap gap-x-3 gap-y-0.5 tabular-nums">
        {seen.map(([key, label, fill]) => (
          <span key={key} className="flex items-center gap-1.5">
            <span className={clsx("size-2 rounded-full", fill)} /> {of[key]} {label}
          </span>
        ))}
      </p>
    </div>
  );
}
