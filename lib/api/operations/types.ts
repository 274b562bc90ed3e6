// Types only, so that the browser and the CLI can name operations without bundling them.
import type { z } from "zod";
import type { Seen } from "@/lib/model/seen";
import type { Download, Upload } from "@/lib/platform/context";
import type { OPERATIONS } from "./registry";

export type { Download, Upload };

type Registry = typeof OPERATIONS;

export type OperationName = keyof Registry;
export type Input<Name extends OperationName> = z.input<Registry[Name]["input"]> &
  (Name extends GuardedName ? { seen?: Seen } : unknown);
export type Output<Name extends OperationName> = z.output<Registry[Name]["output"]>;

/** The operations whose guard takes `seen`. */
export type GuardedName = {
  [Name in OperationName]: Registry[Name] extends { guard?: infer Guard }
    ? Guard extends { look: unknown }
      ? Name
      : never
    : never;
}[OperationName];

export interface CallOptions {
  /** A repeat with the same key, by the same caller, returns the first result and changes nothing. */
  idempotencyKey?: string;
  upload?: Upload;
}

/** Operations, as one caller may call them: in this process or over HTTP. Both throw the same refusals. */
export interface Client {
  call<Name extends OperationName>(name: Name, input: Input<Name>, options?: CallOptions): Promise<Output<Name>>;
  download<Name extends OperationName>(name: Name, input: Input<Name>): Promise<Download>;
}
