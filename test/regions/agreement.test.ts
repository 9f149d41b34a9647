import { expect, test } from "vitest";
import {
  compareTemperatures,
  describeTemperatureErrors,
  matchObjects,
  scoreObjects,
  temperatureErrors,
} from "../../src/regions/index.js";
import { mapOf } from "../labels/maps.js";
import { frameOf, nearly } from "./frames.js";

const objectsOf = (row) => ({ ...mapOf(row.replace(/[2-9]/g, "1")), objects: Uint16Array.from(row, Number) });
const score = (mask, labels) => scoreObjects(matchObjects(mask, labels));

test("objects match from half overlap on, each once", () => {
  // IoU 2/4, 1/3, and one object with no label.
  expect(score(mapOf("11000100011"), mapOf("11110111000"))).toEqual({
    f1: 2 / 5,
    precision: 1 / 3,
    recall: 1 / 2,
    predicted: 3,
    labelled: 2,
    matched: 1,
  });
  expect(score(mapOf("1111"), objectsOf("1122"))).toMatchObject({ predicted: 1, labelled: 2, matched: 1 });
  expect(score(objectsOf("3344"), objectsOf("1122")).f1).toBe(1);
  expect(score(mapOf("1011"), mapOf("10..")).f1).toBe(1);
  expect(score(mapOf("00"), mapOf("00")).f1).toBeNull();
});

test("the errors in degrees are Bland and Altman's bias and limits, and a missed image is counted", () => {
  const labels = mapOf("0110.");
  const frame = frameOf(labels, [20, 30, 32, 37, 99]);
  // The means are off by −1, 0 and 2, and the maxima by −2, 0 and 5. The unlabelled pixel does not count.
  const differences = ["01001", "01100", "01110", "00000"].flatMap((row) =>
    compareTemperatures({ frame, mask: mapOf(row), labels }),
  );
  const limits = (bias, variance) => ({
    bias,
    lower: bias - 1.96 * Math.sqrt(variance),
    upper: bias + 1.96 * Math.sqrt(variance),
  });
  const errors = temperatureErrors(differences, { classes: ["background", "ear"] });
  expect(errors).toEqual(
    nearly([
      {
        class: "ear",
        unit: "celsius",
        images: 3,
        missed: 1,
        mean: limits(1 / 3, 7 / 3),
        max: limits(1, 13),
        hottestMean: limits(1, 13),
      },
    ]),
  );
  expect(describeTemperatureErrors(errors)[2]).toEqual([
    "ear",
    "maximum",
    "+1.00",
    "-6.07 to +8.07",
    "°C",
    "3",
    "1",
  ]);
});

test("relative levels are never pooled with degrees", () => {
  const labels = mapOf("01");
  const differences = ["celsius", "relative"].flatMap((unit) =>
    compareTemperatures({ frame: frameOf(labels, [0, 2], { unit }), mask: mapOf("11"), labels }),
  );
  expect(temperatureErrors(differences)).toMatchObject(
    ["celsius", "relative"].map((unit) => ({ unit, mean: { bias: -1, lower: null } })),
  );
});
