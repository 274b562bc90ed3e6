import { expect, test } from "vitest";
import { addressesOf, resolveWebOptions } from "./web-options";

test("the server binds to loopback unless it is given a host", () => {
  expect(resolveWebOptions({})).toEqual({ port: 4180, host: "127.0.0.1" });
  expect(resolveWebOptions({ host: "" }).host).toBe("127.0.0.1");
});

test.each([-1, 65_536, 1.5, Number.NaN])("the port %s is refused", (port) => {
  expect(() => resolveWebOptions({ port })).toThrow(/--port/);
});

test.each(["example.com", "ftp://example.com", "https://example.com/muster", "https://me:secret@example.com"])(
  "the public address %s is refused",
  (publicUrl) => expect(() => resolveWebOptions({ publicUrl })).toThrow(/--public-url/),
);

test("a server on every interface is reached locally by loopback, and by people at its public address", () => {
  const settings = resolveWebOptions({ host: "[::]", publicUrl: "https://Muster.example.com/" });
  expect(addressesOf(settings, { address: "::", family: "IPv6", port: 4180 })).toEqual({
    url: "http://[::1]:4180",
    publicUrl: "https://muster.example.com",
  });
});
