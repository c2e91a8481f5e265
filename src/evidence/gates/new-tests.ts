import * as z from "zod";
import { defineGate } from "../gate.js";

/** Whether the added or edited tests fail on the base; null when there are none or it is unknown. It only informs. */
export const newTestsGate = defineGate({
  title: "New tests",
  schema: z.boolean().nullable(),
  rows(fail) {
    if (fail === null) return [];
    return fail
      ? [{ level: "pass", text: "the new tests fail without the change" }]
      : [{ level: "note", text: "the new tests also pass without the change" }];
  },
  forReviewer: (fail) => ({
    "Check results": fail === false && "- The new tests also pass without the change.",
  }),
});
