import type { ReactNode } from "react";
import { useCan } from "@/components/data/session";
import { Deliveries } from "./deliveries";
import { Subscriptions } from "./subscriptions";
import { Targets } from "./targets";

export function NotificationSettings(): ReactNode {
  return (
    <>
      {useCan("install") && <Targets />}
      <Subscriptions />
      <Deliveries />
    </>
  );
}
