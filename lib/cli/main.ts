import { processIo } from "./io";
import { run } from "./run";

// Not process.exit, which would drop output that a pipe has yet to take.
process.exitCode = await run(process.argv.slice(2), processIo());
