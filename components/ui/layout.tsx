import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import { type ComponentProps, type ReactNode, useId } from "react";

interface Titled {
  title: string;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, actions, narrow, children }: Titled & { narrow?: boolean }): ReactNode {
  return (
    <div className="relative flex-1 overflow-y-auto">
      <div className={clsx("mx-auto flex flex-col gap-5 p-4 md:p-8", narrow ? "max-w-2xl" : "max-w-5xl")}>
        <header className="flex flex-wrap items-center justify-between gap-3">
          <h1 dir="auto" className="wrap-anywhere font-semibold text-lg tracking-tight">
            {title}
          </h1>
          {actions}
        </header>
        {children}
      </div>
    </div>
  );
}

export function Section({ title, actions, children }: Titled): ReactNode {
  const id = useId();
  return (
    <section aria-labelledby={id} className="flex min-w-0 flex-col gap-2">
      <header className="flex min-h-7 items-center justify-between gap-2">
        <h2 id={id} className="font-semibold">
          {title}
        </h2>
        {actions}
      </header>
      {children}
    </section>
  );
}

export function Empty({ icon: Icon, title, actions, children }: Titled & { icon: LucideIcon }): ReactNode {
  return (
    <div className="m-auto flex max-w-lg flex-col items-center gap-2 px-6 py-16 text-center">
      <div className="panel mb-2 p-3 text-muted">
        <Icon className="size-5" />
      </div>
      <h2 className="font-semibold text-base">{title}</h2>
      <p className="text-muted">{children}</p>
      {actions && <div className="mt-3 flex flex-wrap justify-center gap-2">{actions}</div>}
    </div>
  );
}

export function Rows(props: ComponentProps<"ul">): ReactNode {
  return <ul className="panel divide-y overflow-hidden" {...props} />;
}

export function Command({ children }: { children: ReactNode }): ReactNode {
  return <code className="wrap-anywhere rounded bg-hover px-1 py-0.5 text-ink text-xs">{children}</code>;
}
