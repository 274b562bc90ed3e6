import { ShieldQuestion } from "lucide-react";
import type { ReactNode } from "react";
import { useMe } from "@/components/data/session";
import { ActionButton } from "@/components/ui/button";
import { Scroller } from "@/components/ui/scroller";
import { Steady } from "@/components/ui/steady";

interface OpenAskProps {
  ask: { id: number; title: string; detail: string };
  answer(allow: boolean): Promise<unknown>;
}

/** A request for permission, shown exactly as the agent made it. */
export function OpenAsk({ ask, answer }: OpenAskProps): ReactNode {
  const mayAnswer = useMe().permissions.some((permission) => permission === "route" || permission === "review");
  return (
    <section aria-label="Permission request" className="panel flex flex-col gap-2 p-3.5">
      <h2 className="flex gap-1.5 font-medium">
        <ShieldQuestion className="mt-0.75 size-3.5 shrink-0 text-warn" />
        <bdi className="wrap-anywhere">{ask.title}</bdi>
      </h2>
      <Scroller className="wrap-anywhere max-h-96 overflow-auto whitespace-pre-wrap rounded-md bg-sunken p-3 text-xs">
        {readable(ask.detail)}
      </Scroller>
      <div className="flex flex-wrap items-center justify-end gap-2">
        <p className="flex-1 text-muted text-xs">The agent waits until someone answers.</p>
        {mayAnswer && (
          <Steady identity={String(ask.id)}>
            <ActionButton action={() => answer(false)}>Deny</ActionButton>
            <ActionButton look="primary" action={() => answer(true)}>
              Allow once
            </ActionButton>
          </Steady>
        )}
      </div>
    </section>
  );
}

/** In JSON, a second line of a command hides behind a \n. The escape is kept, and the line breaks after it. */
function readable(detail: string): string {
  return detail.replace(/\\./g, (sequence) => (sequence === "\\n" ? "\\n\n    " : sequence));
}
