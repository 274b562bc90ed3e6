import { once } from "node:events";
import { get, type IncomingMessage } from "node:http";
import { buffer } from "node:stream/consumers";
import { bearer, type Install } from "@/e2e/support/install";

export interface Fetched {
  ms: number;
  bytes: number;
}

/** Times a GET to its last byte, uncompressed. It throws unless the answer is 200 and holds the expected text. */
export async function timeGet(url: string, expected: string, token: string | null = null): Promise<Fetched> {
  const started = performance.now();
  const request = get(url, { headers: { "accept-encoding": "identity", ...bearer(token) } });
  const [response] = (await once(request, "response")) as [IncomingMessage];
  const body = await buffer(response);
  const ms = performance.now() - started;
  if (response.statusCode !== 200 || !body.includes(expected)) {
    throw new Error(`${url} answered ${response.statusCode}, without "${expected}": ${body.subarray(0, 300)}`);
  }
  return { ms, bytes: body.length };
}

/** Pages are opened as a person, who has an inbox and saved views to load. An admin's inbox is the fullest. */
export async function signIn(muster: Install, name = "reader"): Promise<string> {
  return (await muster.addPerson(name, "admin")).token;
}
