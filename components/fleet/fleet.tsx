"use client";

import type { ReactNode } from "react";
import { useFleet } from "@/components/data/session";
import { Page } from "@/components/ui/layout";
import { Boards } from "./boards";
import { Clocks } from "./clocks";
import { Diagnostics } from "./diagnostics";
import { Hosts } from "./host-list";
import { Lanes } from "./lanes";
import { PauseButton } from "./pause-button";
import { Running } from "./running";

export function Fleet(): ReactNode {
  const { pause } = useFleet();
  // While everything is paused, the banner holds the button that resumes it.
  return (
    <Page title="Fleet" actions={<PauseButton scope={{ all: true }} what="everything" pause={pause} pausesOnly />}>
      <Clocks />
      <Running />
      <Diagnostics />
      <Boards />
      <Hosts />
      <Lanes />
    </Page>
  );
}
