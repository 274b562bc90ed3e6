import { Copy } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { toast } from "sonner";
import { ActionButton } from "./button";
import { TextField } from "./fields";

/** A link or token that is shown once. */
export function Secret({ label, value }: { label: string; value: string }): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  async function copy(): Promise<void> {
    input.current?.select();
    // A plain-http address has no clipboard API.
    if (navigator.clipboard) await navigator.clipboard.writeText(value);
    else document.execCommand("copy");
    toast.success("Copied");
  }
  return (
    <div className="grid grid-cols-[1fr_auto] items-end gap-2">
      <TextField
        ref={input}
        name="secret"
        label={label}
        value={value}
        readOnly
        onFocus={(event) => event.target.select()}
      />
      <ActionButton action={copy} className="mb-0.5">
        <Copy /> Copy
      </ActionButton>
    </div>
  );
}
