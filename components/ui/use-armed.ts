import { useEffect, useState } from "react";

/** Long enough that the second half of a double click cannot approve what comes next. */
const ARMING_MS = 500;

/** Whether what has this hash has been on screen for a moment. */
export function useArmed(hash: string | undefined): boolean {
  const [armedFor, setArmedFor] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => setArmedFor(hash), ARMING_MS);
    return () => clearTimeout(timer);
  }, [hash]);
  return armedFor === hash;
}
