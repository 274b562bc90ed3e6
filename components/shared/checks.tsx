import { CircleCheck, CircleHelp, CircleX, ShieldAlert, ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import { Command } from "@/components/ui/layout";
import { Badge, Notice, TONE_TEXT } from "@/components/ui/notice";
import { Scroller } from "@/components/ui/scroller";
import type { CheckView } from "@/lib/model/checks";
import { formatAge } from "@/lib/model/format";

const OUTCOMES = {
  passed: { Icon: CircleCheck, label: "Passed", tone: "ok" },
  failed: { Icon: CircleX, label: "Failed", tone: "danger" },
  unknown: { Icon: CircleHelp, label: "Unknown", tone: "warn" },
  overridden: { Icon: ShieldAlert, label: "Overridden", tone: "warn" },
} as const;

type Outcome = keyof typeof OUTCOMES;

function outcomeOf(passed: boolean | null): Outcome {
  return passed === null ? "unknown" : passed ? "passed" : "failed";
}

export function Checks({ checks, criteria }: { checks: CheckView[]; criteria: string[] }): ReactNode {
  const findings = checks.flatMap((check) => check.judge?.findings ?? []);
  const unjudged = criteria
    .filter((criterion) => !findings.some((finding) => finding.criterion.includes(criterion)))
    .map((criterion) => ({ criterion, met: null, evidence: "No judge gave a finding on this." }));
  const all = [...findings, ...unjudged];
  return (
    <section aria-label="The system checked" className="panel flex flex-col gap-2 p-3.5">
      <h3 className="flex items-center gap-1.5 font-medium">
        <ShieldCheck className="size-3.5 text-muted" /> The system checked
      </h3>
      {checks.length === 0 && <p className="text-muted">Nothing. No check ran on this hand-off.</p>}
      {checks.map((check) => (
        <CheckResult key={check.name + check.detail} check={check} />
      ))}
      {all.length > 0 && (
        <section aria-label="Criteria" className="flex flex-col gap-2 border-t pt-2.5">
          <h4 className="font-medium text-muted text-xs">Criteria, as the judge found them</h4>
          {all.map(({ criterion, met, evidence }) => (
            <Result key={criterion + evidence} outcome={outcomeOf(met)}>
              <p dir="auto">{criterion}</p>
              <p dir="auto" className="text-muted">
                {evidence}
              </p>
            </Result>
          ))}
        </section>
      )}
    </section>
  );
}

export function CheckResult({ check }: { check: CheckView }): ReactNode {
  return (
    <Result outcome={check.kind === "override" ? "overridden" : outcomeOf(check.passed)}>
      <Check check={check} />
    </Result>
  );
}

function Result({ outcome, children }: { outcome: Outcome; children: ReactNode }): ReactNode {
  const { Icon, label, tone } = OUTCOMES[outcome];
  return (
    <div className="flex gap-1.5">
      <Icon role="img" aria-label={label} className={`mt-0.75 size-3.5 shrink-0 ${TONE_TEXT[tone]}`} />
      <div className="wrap-anywhere min-w-0 flex-1">{children}</div>
      {tone === "warn" && (
        <span aria-hidden>
          <Badge tone="warn">{label}</Badge>
        </span>
      )}
    </div>
  );
}

function Check({ check: { name, detail, gate, judge } }: { check: CheckView }): ReactNode {
  if (gate) return <Gate gate={gate} />;
  if (judge) {
    return (
      <>
        <p>
          Judge <Badge tone={judge.verdict === "done" ? "ok" : "warn"}>{judge.verdict}</Badge>{" "}
          <bdi className="ms-1 text-muted">{judge.model}</bdi>
        </p>
        <p dir="auto" className="text-muted">
          {judge.reason}
        </p>
      </>
    );
  }
  return (
    <p>
      <bdi>{name}</bdi> <span className="ms-1 text-muted">{detail}</span>
    </p>
  );
}

function Gate({ gate }: { gate: NonNullable<CheckView["gate"]> }): ReactNode {
  const { name, command, exit_code, timed_out, duration_ms, output, touched, probe } = gate;
  const ending = timed_out ? "timed out" : exit_code === null ? "did not finish" : `exit ${exit_code}`;
  return (
    <div className="flex flex-col gap-1">
      <p>
        {probe ? "Probe" : "Gate"} <bdi>{name}</bdi> <Command>{command}</Command>{" "}
        <span className="ms-1 whitespace-nowrap text-muted">
          {ending} · {formatDuration(duration_ms)}
        </span>
      </p>
      {probe && (
        <p className="text-muted text-xs">It ran in the worker’s workspace, and does not run again at the landing.</p>
      )}
      {output.trim() !== "" && (
        <details>
          <summary className="w-fit text-muted text-xs">Output</summary>
          <Scroller className="mt-1 max-h-80 overflow-auto rounded-md bg-sunken p-3 text-xs">{output}</Scroller>
        </details>
      )}
      {touched.length > 0 && (
        <Notice tone="warn">
          <strong className="font-medium">The diff changes files that this gate names,</strong> so a pass may prove less
          than it seems: <bdi className="font-mono text-xs">{touched.join(", ")}</bdi>
        </Notice>
      )}
    </div>
  );
}

function formatDuration(ms: number): string {
  if (ms < 1000) return `${ms} ms`;
  return ms < 120_000 ? `${(ms / 1000).toFixed(1)} s` : formatAge(ms / 1000);
}
