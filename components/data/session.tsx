"use client";

import { createContext, type ReactNode, useEffect } from "react";
import { ClockProvider, useTimed } from "@/components/data/live/clock";
import type { Permission } from "@/lib/model/access";
import type { CardFace, WhyView } from "@/lib/model/views/card";
import type { BoardView, FleetView } from "@/lib/model/views/fleet";
import type { SelfView } from "@/lib/model/views/people";
import { explain } from "@/lib/model/why";
import { DraftsOf } from "./drafts";
import { useSeeded } from "./operations";
import { useData, useProvided } from "./provider";
import { ALL_BOARDS } from "./queries";

/** A dispatcher that is killed writes no event, so only asking finds it out. */
const FLEET_REFETCH_MS = 5000;

const FleetContext = createContext<FleetView | null>(null);

export function SessionProvider({ children }: { children: ReactNode }): ReactNode {
  const { stream } = useData();
  const { id } = useMe();
  const fleet = useSeeded("fleet.status", {}, { refetchInterval: FLEET_REFETCH_MS });
  useEffect(() => stream.start(), [stream]);
  return (
    <FleetContext value={fleet}>
      <ClockProvider serverNow={fleet.now}>
        <DraftsOf person={id}>{children}</DraftsOf>
      </ClockProvider>
    </FleetContext>
  );
}

export function useFleet(): FleetView {
  return useProvided(FleetContext);
}

/** Whether this lane's replies are what a command printed, and not an agent's Markdown. */
export function useIsCommand(lane: string | undefined): boolean {
  return useFleet().lanes.some(({ name, kind }) => name === lane && kind === "command");
}

export function useMe(): SelfView {
  return useSeeded("me.show", {});
}

/** Decides only what to offer. The operation decides what is allowed. */
export function useCan(permission: Permission): boolean {
  return useMe().permissions.includes(permission);
}

/** Archived ones too. */
export function useBoards(): BoardView[] {
  return useSeeded("boards.list", ALL_BOARDS);
}

export function useWhy(face: CardFace): WhyView {
  const fleet = useFleet();
  // As text, so that a tick which changes no word renders nothing.
  return JSON.parse(useTimed((now) => JSON.stringify(explain(face, { ...fleet, now }))));
}
