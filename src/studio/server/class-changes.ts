// Class numbers are stored in every label file, so no change here may shift one.
import { InputError } from "../../core/input-error.js";
import { quote } from "../../core/wording.js";
import {
  BACKGROUND,
  type ClassNames,
  meansBackground,
  meansUnlabelled,
  UNLABELLED,
} from "../../labels/index.js";

const LONGEST_NAME = 100;

export function withNewClass(classes: ClassNames): ClassNames {
  if (classes.length >= UNLABELLED)
    refuse(`there can be at most ${UNLABELLED} classes`, "Rename one instead.");
  let number = classes.length;
  while (classes.includes(`region ${number}`)) number++;
  return [...classes, `region ${number}`];
}

export function withClassRenamed(classes: ClassNames, index: number, typed: string): ClassNames {
  if (index >= classes.length) refuse(`there is no class ${index}`, "Reload the page.");
  const name = typed.trim();
  if (index === 0 && meansBackground(name)) return classes.with(0, BACKGROUND);
  checkName(name, classes.toSpliced(index, 1));
  return classes.with(index, name);
}

export function withoutClass(classes: ClassNames, index: number, painted: ReadonlySet<number>): ClassNames {
  if (index < 2 || index !== classes.length - 1 || painted.has(index)) {
    refuse("only the last class can be removed, and only while no image has it", "Erase its strokes first.");
  }
  return classes.slice(0, -1);
}

/** A saved model brings its classes. What is painted already must mean the same to it. */
export function withClassesOfModel(
  classes: ClassNames,
  ofModel: ClassNames,
  painted: ReadonlySet<number>,
): ClassNames {
  const clash = [...painted].find((index) => classes[index] !== (ofModel[index] ?? classes[index]));
  if (clash !== undefined) {
    refuse(
      `class ${clash} is ${quote(ofModel[clash])} to this model, but ${quote(classes[clash])} in this folder's labels`,
      "If they are the same, rename the class under Label. If not, erase its strokes.",
    );
  }
  return [...ofModel, ...classes.slice(ofModel.length, Math.max(-1, ...painted) + 1)];
}

/** For a class or a drawn region, since both name rows of the table. */
export function checkName(name: string, taken: readonly string[]): void {
  if (name === "" || name.length > LONGEST_NAME || /\p{Cc}/u.test(name))
    refuse("that cannot be a name", `Use one line of 1 to ${LONGEST_NAME} characters.`);
  if (taken.includes(name)) refuse(`the name ${quote(name)} is in use already`, "Choose another.");
  if (meansUnlabelled(name) || meansBackground(name))
    refuse(`in label files, ${quote(name)} stands for pixels that are not measured`, "Choose another name.");
}

function refuse(problem: string, remedy: string): never {
  throw new InputError("bad-class-names", { problem, remedy });
}
