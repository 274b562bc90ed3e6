import { expect, test } from "vitest";
import { describeSchedule, nextRun, nextRuns, parseSchedule } from ".";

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
  ["today at 9", "in the past"],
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

test("refuses an unknown zone", () => {
  expect(() => parseSchedule("1h", "Mars/Olympus", NOW)).toThrow(
    expect.objectContaining({ details: { field: "timezone" } }),
  );
});
