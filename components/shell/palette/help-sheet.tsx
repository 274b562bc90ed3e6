import type { ReactNode } from "react";
import type { Place } from "@/components/shell/places";
import { Dialog } from "@/components/ui/dialog";
import { SHORTCUTS } from "./shortcuts";

export function HelpSheet({ places, onClose }: { places: Place[]; onClose: () => void }): ReactNode {
  const going = places.map(({ key, label }) => ({ keys: `G ${key.toUpperCase()}`, does: label }));
  const { Everywhere = [], ...pages } = SHORTCUTS;
  const groups = Object.entries({ Everywhere, "Go to": going, ...pages }).filter(([, rows]) => rows.length > 0);
  return (
    <Dialog wide title="Keyboard shortcuts" description="Single keys do nothing while you type." onClose={onClose}>
      <div className="gap-10 md:columns-2">
        {groups.map(([place, rows]) => (
          <section key={place} className="break-inside-avoid pb-4">
            <h3 className="mb-1 font-medium text-muted text-xs">{place}</h3>
            <dl>
              {rows.map(({ keys, does }) => (
                <div key={keys + does} className="flex items-baseline justify-between gap-4 py-0.5">
                  <dt>{does}</dt>
                  <dd>
                    <Keys keys={keys} />
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}

/** Only for what opens in the browser: the server cannot know which keyboard it is. */
export function Keys({ keys }: { keys: string }): ReactNode {
  const mod = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";
  return (
    <span className="flex shrink-0 gap-1">
      {[...new Set(keys.split(" "))].map((key) => (
        <kbd key={key} className="min-w-5 rounded border bg-sunken px-1 text-center font-sans text-muted text-xs/4.5">
          {key.replace("Mod", mod)}
        </kbd>
      ))}
    </span>
  );
}
