// Preloaded into the processes under test. It moves their date by the milliseconds in a file and leaves their timers
// alone, which is what setting a machine's clock does.
const { readFileSync } = require("node:fs");

const RealDate = Date;
let shift = 0;

function readShift() {
  try {
    shift = Number(readFileSync(process.env.CHAOS_SHIFT_FILE, "utf8"));
  } catch {
    // The test is over, and its folder has gone.
  }
}

const now = () => RealDate.now() + shift;

readShift();
setInterval(readShift, 50).unref();
globalThis.Date = new Proxy(RealDate, {
  construct: (target, args, newTarget) => Reflect.construct(target, args.length > 0 ? args : [now()], newTarget),
  apply: () => new RealDate(now()).toString(),
  get: (target, key) => (key === "now" ? now : target[key]),
});
