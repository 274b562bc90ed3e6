import { expect, test } from "vitest";
import { describeSchedule, doubtAbout, nextRun, nextRuns, parseMoment, parseSchedule } from ".";

// A Wednesday.
const NOW = new Date("2027-01-06T10:20:00.400Z");

test.each([
  ["in 30m", "Once, on Wednesday 6 January 2027 at 10:50", "01-06T10:50"],
  ["In  an Hour", "Once, on Wednesday 6 January 2027 at 11:20", "01-06T11:20"],
  ["in 2 days at 8pm", "Once, on Friday 8 January 2027 at 20:00", "01-08T20:00"],
  ["2027-02-01T09:00", "Once, on Monday 1 February 2027 at 09:00", "02-01T09:00"],
  ["2027-02-01 09:00:00+05:30", "Once, on Monday 1 February 2027 at 03:30", "02-01T03:30"],
  ["2027-02-01 at 5pm", "Once, on Monday 1 February 2027 at 17:00", "02-01T17:00"],
  ["tomorrow at 9", "Once, on Thursday 7 January 2027 at 09:00", "01-07T09:00"],
  ["9:30 p.m. tomorrow", "Once, on Thursday 7 January 2027 at 21:30", "01-07T21:30"],
  ["at 9am", "Once, on Thursday 7 January 2027 at 09:00", "01-07T09:00"],
  ["next wednesday at noon", "Once, on Wednesday 13 January 2027 at 12:00", "01-13T12:00"],
  ["march 1", "Once, on Monday 1 March 2027 at 09:00", "03-01T09:00"],
  ["1 march at 7", "Once, on Monday 1 March 2027 at 07:00", "03-01T07:00"],
  ["30m", "Every 30 minutes", "01-06T10:50 01-06T11:20"],
  ["1h30m", "Every 1 hour 30 minutes", "01-06T11:50 01-06T13:20"],
  ["every hour", "Every hour", "01-06T11:20 01-06T12:20"],
  ["EVERY 2 weeks", "Every 2 weeks", "01-20T10:20 02-03T10:20"],
  ["every monday 9am", "Every Monday at 09:00", "01-11T09:00 01-18T09:00"],
  ["weekdays at 9am", "Every weekday at 09:00", "01-07T09:00 01-08T09:00"],
  ["weekends at midnight", "Every Saturday and Sunday at 00:00", "01-09T00:00 01-10T00:00"],
  ["daily at 7", "Every day at 07:00", "01-07T07:00 01-08T07:00"],
  ["every 1d at 09:00", "Every day at 09:00", "01-07T09:00 01-08T09:00"],
  ["at 12am every day", "Every day at 00:00", "01-07T00:00 01-08T00:00"],
  ["daily at 9am and 5:30pm", "Every day at 09:00 and 17:30", "01-06T17:30 01-07T09:00"],
  ["mon, wed at noon", "Every Monday and Wednesday at 12:00", "01-06T12:00 01-11T12:00"],
  ["Tuesdays and Thurs 14:00", "Every Tuesday and Thursday at 14:00", "01-07T14:00 01-12T14:00"],
  ["every 3 days at 9", "Every 3 days at 09:00", "01-07T09:00 01-10T09:00"],
  ["every other friday at 4pm", "Every 2 weeks on Friday at 16:00", "01-08T16:00 01-22T16:00"],
  ["1st of every month at 8am", "On the 1st of every month at 08:00", "02-01T08:00 03-01T08:00"],
  ["monthly on the 15th and last day", "On the 15th and last day of every month at 09:00", "01-15T09:00 01-31T09:00"],
  ["last friday of the month at 5pm", "On the last Friday of every month at 17:00", "01-29T17:00 02-26T17:00"],
  ["first monday of each month", "On the first Monday of every month at 09:00", "02-01T09:00 03-01T09:00"],
  ["every year on 1 march", "Every year on 1 March at 09:00", "03-01T09:00 03-01T09:00"],
  ["every 2h from 9 to 5 on weekdays", "Every 2 hours from 09:00 to 17:00, every weekday", "01-06T11:00 01-06T13:00"],
  ["hourly at :15", "Every hour counted from 00:15", "01-06T11:15 01-06T12:15"],
  ["quarterly", "On the 1st of January, April, July and October at 09:00", "04-01T09:00 07-01T09:00"],
  ["0 9 */2 * 1", "At 09:00, every 2 days in a month, only on Monday", "01-11T09:00 01-25T09:00"],
  ["@daily", "Every day at 00:00", "01-07T00:00 01-08T00:00"],
  ["0 9 * jan MON-FRI", "At 09:00, Monday through Friday, only in January", "01-07T09:00 01-08T09:00"],
])("%s", (text, words, times) => {
  const schedule = JSON.parse(JSON.stringify(parseSchedule(text, "utc", NOW)));
  expect(describeSchedule(schedule)).toBe(`${words} (UTC)`);
  expect(nextRuns(schedule, NOW, 2).map((run) => run.toISOString().slice(5, 16))).toEqual(times.split(" "));
});

test.each([
  ["0 9 * * * 30", "2027-01-07T09:00:30.000Z"],
  ["5/15 * * * *", "2027-01-06T10:35:00.000Z"],
  ["0 22-2 * * fri-mon", "2027-01-08T00:00:00.000Z"],
  ["0 9 * * sat-sun", "2027-01-09T09:00:00.000Z"],
  ["0 9 ? * sunday", "2027-01-10T09:00:00.000Z"],
  ["0 9 20 * 5", "2027-01-08T09:00:00.000Z"],
  ["0 0 29 2 *", "2028-02-29T00:00:00.000Z"],
])("reads the pattern %s as classic cron does", (text, first) => {
  expect(nextRun(parseSchedule(text, "UTC", NOW), NOW)?.toISOString()).toBe(first);
});

test.each([
  ["", "is needed"],
  ["whenever", "is not a schedule"],
  ["30", "is not a schedule"],
  ["every -5m", "is not a schedule"],
  ["30s", "once a minute"],
  ["every 0m", "once a minute"],
  ["* * * * * *", "once a minute"],
  ["0 9 * *", "five fields"],
  ["61 * * * *", "minute runs from 0 to 59"],
  ["*/0 * * * *", "is not a cron pattern"],
  ["@reboot", "is none of"],
  ["0 0 30 2 *", "never occurs"],
  ["daily at 25:00", "not a time of day"],
  ["2027-02-30T09:00", "not a real date"],
  ["2020-01-01T00:00Z", "in the past"],
  ["today at 9am", "in the past"],
  ["0 0 30 2 */2", "never occurs"],
  ["every 15", "is not a schedule"],
  ["every 7 hours on weekdays", "does not divide"],
  ["thursday 8 january at 9am", "8 january is a Friday"],
  ["in 99999999999 weeks", "too far away"],
  ["in 99999999999 weeks at 9", "too far away"],
])("refuses %j", (text, cause) => {
  expect(() => parseSchedule(text, "UTC", NOW)).toThrow(
    expect.objectContaining({
      code: "invalid",
      details: { field: "schedule" },
      message: expect.stringContaining(cause),
    }),
  );
});

test.each([
  ["europe/berlin", "Europe/Berlin"],
  ["Asia/Kolkata", "Asia/Kolkata"],
  ["utc", "UTC"],
  ["PDT", "America/Los_Angeles"],
  ["new york", "America/New_York"],
  ["ART", "America/Argentina/Buenos_Aires"],
])("the zone %s is %s", (name, zone) => {
  expect(parseSchedule("1h", name, NOW).zone).toBe(zone);
});

test.each([
  ["Mars/Olympus", "is not a time zone"],
  ["SST", "is not a time zone"],
  ["BST", "could mean Europe/London or Asia/Dhaka"],
  ["ist", "could mean Asia/Kolkata, Europe/Dublin or Asia/Jerusalem"],
  ["CST", "could mean America/Chicago or Asia/Shanghai"],
  ["EST", "could mean America/New_York or America/Panama"],
])("refuses the zone %s", (name, cause) => {
  expect(() => parseSchedule("1h", name, NOW)).toThrow(
    expect.objectContaining({ details: { field: "timezone" }, message: expect.stringContaining(cause) }),
  );
});

test.each([
  ["friday", "01-08T08:00"],
  ["on friday at 3pm", "01-08T14:00"],
  ["tonight at 8", "01-06T19:00"],
  ["2027-02-01 09:00", "02-01T08:00"],
  ["2027-02-01T09:00:00.000-05:00", "02-01T14:00"],
  ["tomorrow 9am UTC", "01-07T09:00"],
])("%s is one moment", (text, instant) => {
  expect(parseMoment(text, "Europe/Berlin", NOW).toISOString().slice(5, 16)).toBe(instant);
});

test.each([
  ["0 9 */2 * 1", "UTC", { patterns: ["0 0 9 */2 * 1"] }, "01-07T09:00", "is now read as"],
  ["0 0 9 * * 1", "UTC", { patterns: ["1 0 0 9 * *"] }, "01-09T00:00", "could mean"],
  ["nightly at 11", "UTC", { patterns: ["0 0 11 * * *"], words: "Every day at 11:00" }, "01-06T11:00", "23:00"],
  ["0 9 * * *", "BST", { patterns: ["0 0 9 * * *"] }, "01-07T03:00", "Europe/London"],
])("a stored %s in %s keeps its times, and is doubted", (text, zone, timing, first, doubt) => {
  const stored = { kind: "cron" as const, zone, ...timing };
  expect(nextRun(stored, NOW)?.toISOString().slice(5, 16)).toBe(first);
  expect(doubtAbout(stored, text, zone, NOW)).toContain(doubt);
});

test.each(["weekly at 9am", "every 3 days at 9am", "in 2h", "0 9 */2 * 1"])("%s is not doubted days later", (text) => {
  expect(doubtAbout(parseSchedule(text, "UTC", NOW), text, "UTC", new Date("2027-01-10"))).toBeNull();
});
