// Shared between the web server's bundles, so that shutdown finds every stream.
const OPEN_STREAMS = Symbol.for("muster.streams");
const registry = globalThis as { [OPEN_STREAMS]?: Set<() => void> };

export function openStreams(): Set<() => void> {
  registry[OPEN_STREAMS] ??= new Set();
  return registry[OPEN_STREAMS];
}

/** An open stream would keep a server from ever finishing its shutdown. */
export function closeStreams(): void {
  for (const close of openStreams()) close();
}
