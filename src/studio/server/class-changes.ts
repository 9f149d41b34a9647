// Class numbers are stored in every label file, so no change here may shift one.
import { InputError } from "../../core/input-error.js";
import { meansBackground, meansUnlabelled } from "../../labels/class-names.js";
import { BACKGROUND, type ClassNames, UNLABELLED } from "../../labels/label-map.js";

const LONGEST_NAME = 100;

export function withNewClass(classes: ClassNames): ClassNames {
  if (classes.length >= UNLABELLED)
    refuse(`there can be at most ${UNLABELLED} classes`, "Rename one instead.");
  let number = classes.length;
  while (classes.includes(`region ${number}`)) number++;
  return [...classes, `region ${number}`];
}

export function withClassRenamed(classes: ClassNames, index: number, typed: string): ClassNames {
  const name = index === 0 && meansBackground(typed.trim()) ? BACKGROUND : typed.trim();
  if (index >= classes.length) refuse(`there is no class ${index}`, "Reload the page.");
  if (name === "" || name.length > LONGEST_NAME || /\p{Cc}/u.test(name)) {
    refuse("that cannot be a class's name", `Use one line of 1 to ${LONGEST_NAME} characters.`);
  }
  if (classes.some((other, at) => other === name && at !== index)) {
    refuse(`there is a class named "${name}" already`, "Choose another name.");
  }
  if (meansUnlabelled(name) || (index > 0 && meansBackground(name))) {
    refuse(`in label files, "${name}" stands for pixels that are not measured`, "Choose another name.");
  }
  return classes.with(index, name);
}

export function withoutClass(classes: ClassNames, index: number, painted: ReadonlySet<number>): ClassNames {
  if (index < 2 || index !== classes.length - 1 || painted.has(index)) {
    refuse("only the last class can be removed, and only while no image has it", "Erase its strokes first.");
  }
  return classes.slice(0, -1);
}

function refuse(problem: string, remedy: string): never {
  throw new InputError("bad-class-names", { problem, remedy });
}
