import { type RefObject, useEffect, useRef } from "react";

const FIELD = "input, textarea, select";
const CONTROL = `a, button, summary, ${FIELD}`;

/**
 * Keeps the control in use at its place on the screen while what lies above it grows or shrinks. A browser does not, at
 * the top of a page or on a short one. The ref goes on the scrolling box, which holds its content and then an empty block.
 */
export function useAnchor(): RefObject<HTMLDivElement | null> {
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const [content, spare] = ref.current?.children ?? [];
    if (ref.current && content && spare instanceof HTMLElement) return new Anchor(ref.current, content, spare).listen();
  }, []);
  return ref;
}

class Anchor {
  /** How far down the content it lay, and how far that was scrolled. */
  private held: { control: Element; depth: number; scrolled: number } | undefined;
  private pointed: Element | undefined;

  constructor(
    private readonly box: HTMLElement,
    private readonly content: Element,
    private readonly spare: HTMLElement,
  ) {}

  listen(): () => void {
    const controller = new AbortController();
    const options = { signal: controller.signal, passive: true };
    const point = ({ type, target }: Event): void => {
      const control = type === "pointermove" && target instanceof Element && target.closest(CONTROL);
      this.pointed = control || undefined;
      this.choose();
    };
    for (const type of ["pointermove", "pointerleave", "wheel", "keydown"])
      this.box.addEventListener(type, point, options);
    for (const type of ["focusin", "focusout", "scroll"]) this.box.addEventListener(type, () => this.choose(), options);
    const [changes, sizes] = [new MutationObserver(() => this.restore()), new ResizeObserver(() => this.restore())];
    changes.observe(this.content, { subtree: true, childList: true, characterData: true });
    sizes.observe(this.content);
    return () => {
      controller.abort();
      changes.disconnect();
      sizes.disconnect();
    };
  }

  private choose(): void {
    const typedIn = this.content.querySelector(`:is(${FIELD}):focus`);
    const control = [this.pointed, typedIn].find((one) => one && this.isInView(one));
    this.held = control ? { control, depth: this.depthOf(control), scrolled: this.box.scrollTop } : undefined;
    // The browser's own anchoring would move the content a second time.
    this.box.style.overflowAnchor = control ? "none" : "";
  }

  private restore(): void {
    const { held, box } = this;
    const pushed = held?.control.getClientRects().length ? this.depthOf(held.control) - held.depth : 0;
    if (held && Math.abs(pushed) >= 1) {
      const wanted = Math.max(0, held.scrolled + pushed);
      const lacking = wanted > 0 ? wanted + box.clientHeight - this.content.getBoundingClientRect().height : 0;
      this.spare.style.height = `${Math.max(0, Math.ceil(lacking))}px`;
      box.scrollTop = wanted;
    }
    this.choose();
  }

  private depthOf(control: Element): number {
    return control.getBoundingClientRect().top - this.content.getBoundingClientRect().top;
  }

  private isInView(control: Element): boolean {
    const [inner, outer] = [control.getBoundingClientRect(), this.box.getBoundingClientRect()];
    return inner.height > 0 && inner.bottom > outer.top && inner.top < outer.bottom;
  }
}
