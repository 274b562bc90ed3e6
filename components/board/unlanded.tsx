import { GitMerge } from "lucide-react";
import type { ReactNode } from "react";
import { useFleet } from "@/components/data/session";
import { Banner } from "@/components/fleet/banners";
import { Button } from "@/components/ui/button";
import { plural } from "@/lib/model/format";
import { changeView, showView, useView } from "./use-view";

/** Such cards are mostly in Done, which is folded. */
export function UnlandedBanner({ board }: { board: string }): ReactNode {
  const count = useFleet().boards.find(({ slug }) => slug === board)?.unlanded ?? 0;
  const { unlanded: filtered, view, group } = useView();
  if (count === 0 && !filtered) return null;
  const toggle = (): void => (filtered ? changeView({ unlanded: false }) : showView({ view, group, unlanded: true }));
  const action = (
    <Button look="quiet" onClick={toggle}>
      {filtered ? "Show all cards" : `Show ${count === 1 ? "it" : "them"}`}
    </Button>
  );
  return (
    <Banner tone={count === 0 ? "neutral" : "warn"} icon={GitMerge} action={action}>
      {count === 0 ? "No work waits to be landed." : `The work of ${plural(count, "card")} has not landed.`}
    </Banner>
  );
}
