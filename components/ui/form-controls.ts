// Reads and sets a form's controls, for its draft.

type Control = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

/** By field name. Boxes and radio buttons give their ticked values, and other controls their own, in order. */
export type Entries = Record<string, string[]>;

/** A secret is never kept. `data-secret` marks one that is typed in the open. */
export function isKept(target: unknown): target is Control {
  const kept = "input:not([type=password], [type=file], [type=hidden]), textarea, select";
  return target instanceof Element && target.matches(`:is(${kept})[name]:not([data-secret])`);
}

function controlsOf(form: HTMLFormElement, name?: string): Control[] {
  return [...form.elements].filter(isKept).filter((control) => name === undefined || control.name === name);
}

function isTicked(control: Control): control is HTMLInputElement {
  return control.type === "checkbox" || control.type === "radio";
}

export function valuesOf(form: HTMLFormElement, name: string): string[] {
  return controlsOf(form, name).flatMap((control) => (isTicked(control) && !control.checked ? [] : control.value));
}

/** The fields that hold more than the server sent, because someone typed before the page's scripts ran. */
export function typedEarly(form: HTMLFormElement): string[] {
  const isTyped = (control: Control): boolean =>
    !(control instanceof HTMLSelectElement) && !isTicked(control) && control.value !== control.defaultValue;
  return controlsOf(form)
    .filter(isTyped)
    .map(({ name }) => name);
}

/** Sets a field as a person would, so that React hears of it. False if the field, or its option, is not there yet. */
export function fill(form: HTMLFormElement, name: string, values: string[]): boolean {
  const controls = controlsOf(form, name);
  for (const [index, control] of controls.entries()) {
    const value = values[index] ?? "";
    if (isTicked(control)) {
      if (control.checked !== values.includes(control.value)) control.click();
    } else if (control.value !== value) {
      if (control instanceof HTMLSelectElement && ![...control.options].some((one) => one.value === value))
        return false;
      // React watches the element's own `value`, and would take a change made through it for none.
      Reflect.set(Object.getPrototypeOf(control), "value", value, control);
      control.dispatchEvent(new Event(control instanceof HTMLSelectElement ? "change" : "input", { bubbles: true }));
    }
    // Nothing that will be sent stays folded away.
    control.closest("details")?.setAttribute("open", "");
  }
  return controls.length > 0;
}
