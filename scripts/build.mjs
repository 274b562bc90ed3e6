// Builds dist. As npm's `prepare` hook (--if-stale) it is what gives a tarball or a git install its build.
import { build, INSTALLING } from "./lib/steps.mjs";

if (!process.env[INSTALLING]) await build({ force: !process.argv.includes("--if-stale") });
