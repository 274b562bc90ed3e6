"use client";

import clsx from "clsx";
import { type ComponentProps, type ReactNode, useState } from "react";
import { toast } from "sonner";
import { messageOf } from "@/lib/model/errors";
import { withLocalTimes } from "@/lib/model/local-times";
import { buttonClass, type Look } from "./button-class";
import { useSettling } from "./steady";
import { useInteractive } from "./use-armed";

export { useInteractive };

export interface ButtonProps extends ComponentProps<"button"> {
  look?: Look;
  busy?: boolean;
}

export function Button({ look, busy, disabled, className, onClick, ...props }: ButtonProps): ReactNode {
  const interactive = useInteractive();
  const settling = useSettling();
  return (
    <button
      type="button"
      disabled={disabled || !interactive}
      // Unlike `disabled`, this keeps the focus.
      aria-disabled={settling || undefined}
      onClick={settling ? (event) => event.preventDefault() : onClick}
      aria-busy={busy || undefined}
      className={clsx(buttonClass(look), (disabled || busy) && "opacity-60", className)}
      {...props}
    />
  );
}

/** Does something at a press, once at a time, and shows a refusal as a toast. */
export function ActionButton({ action, ...props }: ButtonProps & { action: () => Promise<unknown> }): ReactNode {
  const [busy, setBusy] = useState(false);
  const press = (): void => {
    if (busy) return;
    setBusy(true);
    action()
      .catch(showRefusal)
      .finally(() => setBusy(false));
  };
  return <Button busy={busy} onClick={press} {...props} />;
}

const READING_MS = 10_000;

export function showRefusal(error: unknown): void {
  toast.error(withLocalTimes(messageOf(error), new Date()), { duration: READING_MS });
}

export function showWarnings(warnings: string[]): void {
  for (const warning of warnings) toast.warning(warning, { duration: 2 * READING_MS });
}
