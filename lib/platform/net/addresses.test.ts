import { expect, test } from "vitest";
import { isAllowListEntry, isPublicAddress, mayConnect } from "./addresses";

test.each([
  ...["0.0.0.0", "127.0.0.2", "10.0.0.1", "172.31.0.1", "192.168.0.1", "169.254.1.1", "100.64.0.1", "198.18.0.1"],
  ...["224.0.0.1", "255.255.255.255", "::", "::1", "fe80::1", "fd00::1", "::ffff:10.0.0.1", "::a00:1"],
  ...["64:ff9b::a00:1", "2002:a00:1::1"],
])("%s is not public", (address) => expect(isPublicAddress(address)).toBe(false));

test.each(["93.184.216.34", "172.32.0.1", "2606:4700::1", "::ffff:93.184.216.34"])("%s is public", (address) =>
  expect(isPublicAddress(address)).toBe(true),
);

test.each([
  ["files.internal", true],
  ["files.internal:80", true],
  ["files.internal:81", false],
  ["internal", false],
  ["10.1.2.3", true],
  ["10.1.2.4", false],
  ["10.1.0.0/16", true],
  ["10.2.0.0/16", false],
  ["fd00::/8", false],
  ["[::1]:80", false],
])("the entry %s allows files.internal at 10.1.2.3:80: %s", (entry, allows) => {
  expect(isAllowListEntry(entry)).toBe(true);
  expect(mayConnect({ hostname: "files.internal", port: 80, address: "10.1.2.3" }, [entry])).toBe(allows);
});

test.each(["", "*", "http://host", "host/path", "host:99999", "10.0.0.0/33", "a b"])("%j is no entry", (entry) =>
  expect(isAllowListEntry(entry)).toBe(false),
);
