import fc from "fast-check";
import { expect, test } from "vitest";
import { Calendar, dateOf, mondayOf } from "../../src/explore/usage/calendar.js";

test.each(["America/Los_Angeles", "America/Santiago", "Asia/Kathmandu", "Australia/Lord_Howe", "UTC"])(
  "days in %s agree with Intl, across clock changes",
  (timeZone) => {
    const calendar = new Calendar(timeZone);
    const format = new Intl.DateTimeFormat("sv", { timeZone });
    const times = fc.integer({ min: 0, max: 365 * 96 }).map((step) => Date.UTC(2026, 0, 1) + step * 900_000);
    fc.assert(
      fc.property(times, (time) => dateOf(calendar.dayOf(time)) === format.format(time)),
      { numRuns: 5000 },
    );
  },
);

test.each([
  ["2026-03-01", "2026-03-01"],
  ["20260301", "2026-03-01"],
  ["2026/03/01", "2026-03-01"],
  [" Today ", "2026-03-09"],
  ["yesterday", "2026-03-08"],
  ["7d", "2026-03-03"],
])("%j is %s on the evening of 9 March in Los Angeles", (text, date) => {
  expect(dateOf(new Calendar("America/Los_Angeles").parseDay(text, Date.UTC(2026, 2, 10, 3)))).toBe(date);
});

test.each(["2026-02-30", "01/02/2026", "0d", "soon", ""])("%j is not a date", (text) => {
  expect(() => new Calendar().parseDay(text)).toThrow("is not a date");
});

test("a week runs from Monday to Sunday", () => {
  const weekOf = (date) => dateOf(mondayOf(new Calendar().parseDay(date)));
  expect(["2026-12-28", "2027-01-03", "2027-01-04"].map(weekOf)).toEqual([
    "2026-12-28",
    "2026-12-28",
    "2027-01-04",
  ]);
});
