import type { ReactNode } from "react";
import { useCan } from "@/components/data/session";
import { HostRows } from "@/components/fleet/hosts/host-rows";
import { buttonClass } from "@/components/ui/button-class";
import { Section } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";

export function Hosts(): ReactNode {
  const add = useCan("install") && (
    <Link href="/settings/hosts" className={buttonClass("quiet")}>
      Add a host
    </Link>
  );
  return (
    <Section title="Hosts" actions={add}>
      <HostRows />
    </Section>
  );
}
