"use client";

import { BookOpen } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { useSeeded } from "@/components/data/operations";
import { useCan } from "@/components/data/session";
import { buttonClass } from "@/components/ui/button-class";
import { Empty, Page, Rows, Section } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import { HeldPages } from "./held-pages";
import { SiteRow } from "./site-row";
import { LearnTabs } from "./tabs";
import { WatchButton } from "./watch-button";

/** A scan's progress is no event, so it is asked for. */
const PROGRESS_MS = 1000;

export function Docs({ site }: { site?: number }): ReactNode {
  const [scanning, setScanning] = useState(false);
  const sites = useSeeded("docs.sites", {}, { refetchInterval: scanning ? PROGRESS_MS : undefined });
  useEffect(() => setScanning(sites.some(({ scan }) => scan?.ended_at === null)), [sites]);
  const watch = useCan("create") && <WatchButton />;
  const shown = sites.filter(({ id }) => id === (site ?? id));
  const everySite = shown.length < sites.length && (
    <Link href="/learn" className={buttonClass("quiet")}>
      Show all sites
    </Link>
  );
  return (
    <Page title="Learn" actions={sites.length > 0 && watch}>
      <LearnTabs current="Docs" />
      {sites.length === 0 ? (
        <Empty icon={BookOpen} title="No documentation is watched yet" actions={watch}>
          Each new, changed or removed page of a site becomes a card, which waits for a reviewer. Once it is released,
          its worker proposes what skills and memory should say.
        </Empty>
      ) : (
        <>
          <Section title="Sites" actions={everySite}>
            <Rows>
              {shown.map((one) => (
                <SiteRow key={one.id} site={one} />
              ))}
            </Rows>
          </Section>
          <HeldPages site={shown.length > 0 ? site : undefined} sites={sites} />
        </>
      )}
    </Page>
  );
}
