import type { ReactNode } from "react";
import { Logo } from "@/components/shell/logo";

/** The frame of the pages that come before the board. */
export function Doorway({
  title,
  footer,
  children,
}: {
  title: string;
  footer: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <main className="mx-auto flex max-w-sm flex-col gap-5 px-4 pt-[14vh] pb-8">
      <Logo className="mx-auto size-10" />
      <h1 className="text-center font-semibold text-xl tracking-tight">{title}</h1>
      <div className="panel flex flex-col gap-4 p-5 shadow-xs">{children}</div>
      <p className="text-center text-muted">{footer}</p>
    </main>
  );
}
