import clsx from "clsx";
import type { ReactNode } from "react";

export type Tone = "neutral" | "accent" | "ok" | "warn" | "danger";

export const TONE_TEXT: Record<Tone, string> = {
  neutral: "text-muted",
  accent: "text-accent",
  ok: "text-ok",
  warn: "text-warn",
  danger: "text-danger",
};

export const TONE_WASH: Record<Tone, string> = {
  neutral: "border-line bg-sunken",
  accent: "border-accent/25 bg-accent/8",
  ok: "border-ok/25 bg-ok/8",
  warn: "border-amber-500/30 bg-amber-400/8",
  danger: "border-danger/25 bg-danger/5",
};

export function Notice({ tone = "neutral", children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return (
    <div
      role={tone === "danger" ? "alert" : "status"}
      className={clsx("wrap-anywhere rounded-md border px-3 py-2", TONE_WASH[tone])}
    >
      {children}
    </div>
  );
}

export function Badge({ tone = "neutral", children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return (
    <span
      className={clsx(
        "inline-block shrink-0 whitespace-nowrap rounded border px-1.5 font-medium text-xs/4.5",
        TONE_WASH[tone],
        TONE_TEXT[tone],
      )}
    >
      {children}
    </span>
  );
}

export function Dot({ tone, pulse }: { tone: Tone; pulse?: boolean }): ReactNode {
  return (
    <span
      className={clsx(
        "inline-block size-1.5 shrink-0 rounded-full bg-current",
        TONE_TEXT[tone],
        pulse && "motion-safe:animate-pulse",
      )}
    />
  );
}
