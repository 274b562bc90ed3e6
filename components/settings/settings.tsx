"use client";

import type { ReactNode } from "react";
import { useMe } from "@/components/data/session";
import { HostSettings } from "@/components/fleet/hosts/host-settings";
import { NotificationSettings } from "@/components/integrations/notifications/settings";
import { FormSettings } from "@/components/requests/form-settings";
import { Page } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import type { Result } from "@/lib/model/errors";
import { Account } from "./account";
import { Backups } from "./backups";
import { Boards } from "./boards";
import { EraseSettings } from "./erase";
import { Gates } from "./gates";
import { ImportSettings } from "./import";
import { Lanes } from "./lanes";
import { Models } from "./models";
import { NetworkSettings } from "./network";
import { PatchFolders } from "./patch-folders";
import { People } from "./people";
import { Repositories } from "./repositories/repositories";
import { SECTION_LABELS, type SettingsSection, sectionsFor } from "./sections";

export function Settings({
  section,
  signOut,
}: {
  section: SettingsSection;
  signOut: () => Promise<Result<void>>;
}): ReactNode {
  return (
    <Page title="Settings">
      <nav aria-label="Settings" className="-mt-2 flex flex-wrap gap-x-3 border-b sm:gap-x-3.5">
        {sectionsFor(useMe()).map((name) => (
          <Link
            key={name}
            href={`/settings/${name}`}
            aria-current={name === section ? "page" : undefined}
            className="-mb-px border-transparent border-b-2 py-2 font-medium text-muted hover:text-ink aria-[current]:border-accent aria-[current]:text-ink"
          >
            {SECTION_LABELS[name]}
          </Link>
        ))}
      </nav>
      {section === "boards" && <Boards />}
      {section === "repositories" && <Repositories />}
      {section === "lanes" && <Lanes />}
      {section === "hosts" && <HostSettings />}
      {section === "gates" && <Gates />}
      {section === "forms" && <FormSettings />}
      {section === "models" && <Models />}
      {section === "notifications" && <NotificationSettings />}
      {section === "network" && <NetworkSettings />}
      {section === "backups" && <Backups />}
      {section === "erase" && <EraseSettings />}
      {section === "import" && <ImportSettings />}
      {section === "folders" && <PatchFolders />}
      {section === "people" && <People />}
      {section === "account" && <Account signOut={signOut} />}
    </Page>
  );
}
