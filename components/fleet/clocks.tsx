import clsx from "clsx";
import type { ReactNode } from "react";
import { useFleet } from "@/components/data/session";
import { Age } from "@/components/ui/age";
import { Section } from "@/components/ui/layout";
import { Dot, TONE_TEXT } from "@/components/ui/notice";
import { CLOCKS } from "@/lib/model/clocks";
import type { ClockView } from "@/lib/model/views/fleet";
import { CLOCK_LOOKS } from "./clock-looks";

export function Clocks(): ReactNode {
  return (
    <Section title="Clocks">
      <ul className="grid grid-cols-[repeat(auto-fit,minmax(15rem,1fr))] gap-2">
        {useFleet().clocks.map((clock) => (
          <Clock key={clock.name} {...clock} />
        ))}
      </ul>
    </Section>
  );
}

function Clock({ name, state, last_tick_at, last_work_at, error }: ClockView): ReactNode {
  const { label, tone } = CLOCK_LOOKS[state];
  return (
    <li className={clsx("panel flex flex-col gap-1 px-3 py-2.5", tone === "danger" && "border-danger/50")}>
      <div className="flex items-center justify-between gap-2 font-medium">
        {CLOCKS[name].label}
        <span className={clsx("flex items-center gap-1.5 text-xs", TONE_TEXT[tone])}>
          <Dot tone={tone} pulse={state === "working"} /> {label}
        </span>
      </div>
      <p className="text-muted text-xs">{CLOCKS[name].does}</p>
      <p className="text-muted text-xs">
        {last_tick_at === null ? (
          "It has never ticked"
        ) : (
          <>
            Last tick <Age of={last_tick_at} />
          </>
        )}
        {state === "idle" && last_work_at !== null && (
          <>
            {" "}
            · last had work <Age of={last_work_at} />
          </>
        )}
      </p>
      {state === "failing" && (
        <p className="wrap-anywhere text-danger text-xs">{error ?? "Its last tick failed. An admin can see why."}</p>
      )}
    </li>
  );
}
