import type { ReactNode } from "react";
import { Command, Rows, Section } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import { MECHANISM_WORDS, MECHANISMS, type Mechanism } from "@/lib/model/manifest";

const CONVERSATION = { href: "/conversations", text: "In a conversation" };

export function Chooser({ newCardHref }: { newCardHref: string }): ReactNode {
  const doors: Partial<Record<Mechanism, typeof CONVERSATION>> = {
    card: { href: newCardHref, text: "New card" },
    job: { href: "/cron/new", text: "New job" },
  };
  return (
    <Section title="Which one fits?">
      <Rows>
        {MECHANISMS.map((mechanism) => {
          const { label, fits, start } = MECHANISM_WORDS[mechanism];
          const { href, text } = doors[mechanism] ?? CONVERSATION;
          return (
            <li key={mechanism} className="grid gap-x-4 gap-y-1 px-3 py-2.5 md:grid-cols-[6rem_minmax(0,1fr)_auto]">
              <h3 className="font-medium">{label}</h3>
              <div className="flex flex-col items-start gap-1">
                <p>{fits}</p>
                <Command>{start}</Command>
              </div>
              <Link href={href} className="size-fit text-accent hover:underline">
                {text}
              </Link>
            </li>
          );
        })}
      </Rows>
    </Section>
  );
}
