import type { ReactNode } from "react";

/** Stays under the evidence, and says what its buttons will do. */
export function Bar({ says, children }: { says: ReactNode; children: ReactNode }): ReactNode {
  return (
    <section aria-label="Decision" className="shrink-0 border-t bg-surface">
      <div className="mx-auto flex max-w-5xl flex-wrap items-center justify-end gap-x-4 gap-y-1.5 px-4 py-2 md:px-6 md:py-2.5">
        <p className="wrap-anywhere flex-1 basis-56 text-muted text-xs">{says}</p>
        <div className="flex flex-wrap justify-end gap-2 max-md:w-full *:max-md:h-11">{children}</div>
      </div>
    </section>
  );
}
