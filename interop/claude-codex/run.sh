#!/bin/sh
# Tries the claude and codex presets where loopback is the only network. See docs/internals/interop.md.
set -eu
cd "$(dirname "$0")/../.."
node scripts/bundle.mjs
exec unshare --map-root-user --net sh -c 'ip link set lo up && exec "$@"' sh \
  node_modules/.bin/vitest run --config interop/claude-codex/vitest.config.ts "$@"
