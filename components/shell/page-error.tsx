"use client";

import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Empty } from "@/components/ui/layout";

export function PageError({ error }: { error: Error & { digest?: string } }): ReactNode {
  return (
    <Empty
      icon={TriangleAlert}
      title="This page could not be shown"
      actions={<Button onClick={() => location.reload()}>Reload</Button>}
    >
      Nothing was changed. Reload it; if that fails too, ask an admin to look in the server’s log
      {error.digest ? ` for ${error.digest}` : ""}.
    </Empty>
  );
}
