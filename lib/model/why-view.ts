import type { WhyView } from "./views/card";

export function fine(code: string, reason: string): WhyView {
  return { code, moving: true, reason, who: null, how: null, command: null, cards: [] };
}

export function stuck(code: string, reason: string, who: string, how: string, verb: string): WhyView {
  return { code, moving: false, reason, who, how, command: `muster ${verb}`, cards: [] };
}
