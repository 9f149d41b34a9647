import { type FolderScores, scoreFolders } from "../../batch/score/score-folders.js";
import { counted } from "../../core/wording.js";
import { describeTemperatureErrors } from "../../regions/index.js";
import { loadInputs } from "../find-inputs.js";
import { type FrameFlags, readOptionsFrom } from "../frame-options.js";
import { formatColumns, printable, someOf, warn } from "../terminal.js";

interface ScoreFlags extends FrameFlags {
  readonly labels: string;
  readonly images?: string;
  readonly instances?: boolean;
  readonly json?: boolean;
}

export async function score(masks: string, flags: ScoreFlags): Promise<void> {
  const images = flags.images === undefined ? undefined : await loadInputs([flags.images], flags);
  const options = { images, read: readOptionsFrom(flags), instances: flags.instances };
  const { notes, ...scores } = await scoreFolders(masks, flags.labels, options);
  for (const note of notes) warn(note);
  for (const [names, noun, lack] of [
    [scores.masksWithoutLabels, "mask", "labels"],
    [scores.labelsWithoutMasks, "label file", "a mask"],
  ] as const) {
    if (names.length > 0)
      warn(`Not scored: ${counted(names.length, noun)} without ${lack} (${someOf(names)}).`);
  }
  console.log(flags.json ? JSON.stringify(scores, null, 2) : describe(scores));
}

const figure = (value: number | null) => value?.toFixed(3) ?? "–";

function describe({
  iou,
  dice,
  classes,
  images,
  objects,
  temperatures = [],
}: Omit<FolderScores, "notes">): string {
  // With two classes an image's own scores are those of the second, so more columns would only repeat them.
  const shown = classes.length > 2 ? classes : [];
  const byImage = [
    ["image", "IoU", "Dice", ...shown.flatMap((entry) => [`IoU ${entry.class}`, "Dice"])],
    ...images.map((image) => [
      image.name ?? "",
      ...[image, ...image.classes.slice(0, shown.length)].flatMap((entry) => [
        figure(entry.iou),
        figure(entry.dice),
      ]),
    ]),
  ];
  const byClass = [
    ["class", "IoU", "Dice", "predicted", "labelled"],
    ...classes.map((entry) => [
      entry.class,
      figure(entry.iou),
      figure(entry.dice),
      `${entry.predicted}`,
      `${entry.labelled}`,
    ]),
  ];
  const subject = classes.length > 2 ? "mean of the classes" : printable(classes[1].class);
  const headline = `Pooled over ${counted(images.length, "image")} (${subject}): IoU ${figure(iou)}, Dice ${figure(dice)}`;
  const { f1, matched, labelled, predicted } = objects;
  const counts = `${matched} matched of ${labelled} labelled and ${predicted} predicted`;
  return [
    formatColumns(byImage),
    formatColumns(byClass),
    ...(temperatures.length > 0 ? [formatColumns(describeTemperatureErrors(temperatures))] : []),
    ...(f1 === null ? [] : [`Objects at half overlap: F1 ${figure(f1)} (${counts})`]),
    headline,
  ].join("\n\n");
}
