import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { temporaryFolder, thermologit } from "../support/command.js";
import { dataPath, describeRealData } from "../support/real-data.js";

function fitFile(file: string, options = "", ...more: string[]) {
  const { status, stdout, stderr } = thermologit([
    "fit",
    dataPath("tables", file),
    "--json",
    ...options.split(" ").filter(Boolean),
    ...more,
  ]);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

describeRealData("the public tables, unedited, from the command line", () => {
  // Rows and classes are those that each data set's description gives.
  test.each([
    ["testSet.txt", "", 100, 2],
    ["horseColicTest.txt", "", 67, 2],
    ["iris.csv", "", 150, 3],
    ["anes96.csv", "--target PID --features selfLR,age,educ,income", 944, 7],
    ["penguins.csv", "--target species", 333, 3],
    ["wdbc.data", "--target c2 --exclude c1", 569, 2],
    ["breast-cancer-wisconsin.data", "--exclude c1", 683, 2],
    ["endometrial.csv", "", 79, 2],
    ["heart_scale", "", 270, 2],
    ["a9a.t", "", 16_281, 2],
    ["adult-train.csv", "", 30_162, 2],
    ["spam.csv", "--exclude test", 4601, 2],
    ["letter.csv", "--target lettr", 20_000, 26],
    ["mnist_5k.csv.gz", "--target c785 --l2 0.0002", 5000, 10],
  ])("%s %s fits %i rows of %i classes", (file, options, rows, classCount) => {
    const { rowsUsed, classes, status, deviance, nullDeviance } = fitFile(file, options);
    expect([rowsUsed, classes.length]).toEqual([rows, classCount]);
    expect(status).not.toBe("iteration-limit");
    expect(deviance).toBeLessThan(0.9 * nullDeviance);
  });

  test.each([
    ["ucla", "--target admit --categorical rank", 400, 0],
    ["titanic", "--target survived --features pclass,sex,age --categorical pclass", 714, 177],
    ["endometrial-firth", "--firth", 79, 0],
    ["mlia-gradient-ascent", "--solver gradient-ascent", 100, 0],
  ])("%s gives the published coefficients", (id, options, rowsUsed, rowsDropped) => {
    const { fits } = JSON.parse(readFileSync(dataPath("tables", "published.json"), "utf8"));
    const { file, coef } = fits.find((published) => published.id === id);
    const terms = coef.map((estimate) => ({ estimate: expect.closeTo(estimate, 5) }));
    expect(fitFile(file, options)).toMatchObject({ rowsUsed, rowsDropped, terms });
  });

  // Always naming the commoner class is right for 0.76 of a9a.t, and for 47 of the 67 horses.
  test.each([
    ["a9a", "a9a.t", 16_281, 0.84],
    ["horseColicTraining.txt", "horseColicTest.txt", 67, 47 / 67],
  ])("the model of %s predicts %s", (training, held, count, accuracy) => {
    const model = join(temporaryFolder(), "model.json");
    fitFile(training, "", "--out", model);
    const lines = thermologit(["predict", dataPath("tables", held), "--model", model])
      .stdout.trim()
      .split("\n");
    const rows = lines.slice(1).map((line) => line.split(","));
    expect(rows.length).toBe(count);
    expect(rows.filter((cells) => cells.at(-4) === cells.at(-3)).length / count).toBeGreaterThan(accuracy);
  });
});
