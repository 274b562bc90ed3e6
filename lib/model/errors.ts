import type { DependentView } from "./dependents";
import type { Change } from "./seen";

export const ERROR_CODES = [
  "invalid",
  "unauthenticated",
  "forbidden",
  "not_found",
  "conflict",
  "too_large",
  "rate_limited",
  "unavailable",
  "internal",
] as const;
export type ErrorCode = (typeof ERROR_CODES)[number];

export interface ErrorDetails {
  /** The input field at fault. */
  field?: string;
  /** The CLI's flag for the way out that the message names. A message itself names none, since pages show it too. */
  flag?: string;
  /** Cards that stand in the way. */
  cards?: string[];
  /** What is no longer as the sender saw it. */
  changed?: Change[];
  /** What depends on the thing that was to be removed. */
  dependents?: DependentView[];
}

export interface ErrorBody extends ErrorDetails {
  code: ErrorCode;
  message: string;
}

/** An expected "no", with a message fit to show to whoever asked. */
export class Refusal extends Error {
  override readonly name = "Refusal";

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details: ErrorDetails = {},
  ) {
    super(message);
  }

  static from({ code, message, ...details }: ErrorBody): Refusal {
    return new Refusal(code, message, details);
  }

  toJSON(): ErrorBody {
    return { code: this.code, message: this.message, ...this.details };
  }
}

/** Compares the error's name, because each of the web server's bundles holds its own copy of the class. */
export function isRefusal(error: unknown, code?: ErrorCode): error is Refusal {
  if (!(error instanceof Error) || error.name !== "Refusal") return false;
  return code === undefined || (error as Refusal).code === code;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** How a result crosses a boundary that drops thrown errors, as server actions do. */
export type Result<Value> = { ok: true; value: Value } | { ok: false; error: ErrorBody };
