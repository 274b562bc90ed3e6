import { type DOMAttributes, useEffect, useLayoutEffect, useRef, useState } from "react";
import { onOwnWrite } from "@/components/data/writes";
import type { Hold } from "./held-rows";

/** People leave the pointer wherever they last used it, so one that has rested this long is aiming at nothing. */
const REST_MS = 1500;
const WRITTEN_IN = "textarea, select, input:not([type=checkbox]), form *, [role=dialog], [role=dialog] *";

export type HoldProps = Pick<
  DOMAttributes<HTMLElement>,
  "onPointerMove" | "onPointerDown" | "onPointerLeave" | "onFocus" | "onInput"
>;

/** Whether someone is using the element that gets `props`, in a way that a change of its layout would spoil. */
export function useHold(): { props: HoldProps; hold: Hold } {
  const [hold, setHold] = useState<Hold>("none");
  const [attention] = useState(() => new Attention(setHold));
  useEffect(() => attention.listen(), [attention]);
  return { props: attention.props, hold };
}

/** While `held`, the value that was last shown. A new `occasion` lets the present one through all the same. */
export function useHeld<Value>(value: Value, held: boolean, occasion?: unknown): Value {
  const last = useRef({ value, occasion });
  const shown = held && last.current.occasion === occasion ? last.current.value : value;
  useLayoutEffect(() => {
    last.current = { value: shown, occasion };
  });
  return shown;
}

class Attention {
  private pressed = false;
  /** What was done in the last moments. */
  private lately: "pointing" | "typing" | undefined;
  private field: Element | undefined;
  private timer: number | undefined;

  constructor(private readonly tell: (hold: Hold) => void) {}

  readonly props: HoldProps = {
    onPointerMove: () => this.note("pointing"),
    onPointerDown: () => {
      this.pressed = true;
      this.note("pointing");
    },
    // A finger leaves whenever it is lifted, and may be about to tap again.
    onPointerLeave: ({ pointerType }) => {
      if (pointerType !== "touch" && this.lately === "pointing") this.note(undefined);
    },
    onFocus: ({ target }) => {
      this.field = target.matches(WRITTEN_IN) ? target : undefined;
      this.note(this.lately);
    },
    onInput: () => {
      this.field = document.activeElement?.matches(WRITTEN_IN) ? document.activeElement : undefined;
      if (this.field) this.note("typing");
    },
  };

  listen(): () => void {
    const controller = new AbortController();
    const lift = (): void => {
      if (!this.pressed) return;
      this.pressed = false;
      this.note("pointing");
    };
    for (const type of ["pointerup", "pointercancel", "contextmenu"])
      window.addEventListener(type, lift, { capture: true, signal: controller.signal });
    const stopHearing = onOwnWrite(() => {
      // Whoever has gone on to type in another field still needs it.
      if (this.lately === "typing" && this.field?.closest("form")?.querySelector("[aria-busy]") === null) return;
      this.field = undefined;
      this.note(undefined);
    });
    return () => {
      controller.abort();
      stopHearing();
      clearTimeout(this.timer);
    };
  }

  private note(lately: Attention["lately"]): void {
    this.lately = lately;
    const focused = this.field !== undefined && this.field === document.activeElement;
    const hold = this.pressed || lately ? "still" : focused ? "kept" : "none";
    this.tell(hold);
    clearTimeout(this.timer);
    // A field that is removed says nothing, so the focus is looked at again.
    if (hold !== "none") this.timer = window.setTimeout(() => this.note(undefined), REST_MS);
  }
}
