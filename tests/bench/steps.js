// Ten times the steps in one run, natively, with a scripted model that takes no time.

import { evaluate } from "./support/native.js";

const RUNS = 3;

export default async () => {
  const [short, long] = ["200", "2000"].map((steps) => {
    const runs = Array.from({ length: RUNS }, () => evaluate("steps", steps)[0]);
    return runs.toSorted((a, b) => a.ms - b.ms)[0];
  });
  const tenfold = (field) => +((10 * long[field]) / long.steps / (short[field] / short.steps)).toFixed(1);
  return [
    ...[short, long].map(({ steps, ms }) => ({ measure: `${steps} steps`, value: ms, unit: "ms" })),
    { measure: "time for ten times the steps", value: tenfold("ms"), unit: "times", target: 12 },
    { measure: "memory for ten times the steps", value: tenfold("peakBytes"), unit: "times", target: 12 },
  ];
};
