import { kernels } from "../../kernels/instance.js";
import { allocateArray, allocateCopy, allocateZeros } from "../../kernels/memory.js";
import { runTasks } from "../../kernels/threads.js";
import { type Design, describeDesign, splitRows } from "../design/design.js";
import { allocateEntries } from "../design/load.js";
import { describeProblem, type Problem } from "../problem.js";
import { paddedLength, rowArray } from "../vectors.js";

const GATHERING_TASKS = 8;

/** At most `wanted` rows from all over the table, with weights that undo a preference for rare classes and unusual rows. */
export function sampleProblem(problem: Problem, wanted: number): Problem {
  const { design, classes, labels, offsets, norms, extremity, shares, pointer } = problem;
  const rarity = allocateCopy(
    Float64Array,
    shares.map((share) => 1 / Math.sqrt(share)),
  );
  const [numbers, weights] = [allocateArray(Int32Array, wanted), rowArray(wanted)];
  const count = kernels().drawRows(
    pointer,
    norms.byteOffset,
    rarity.byteOffset,
    wanted,
    numbers.byteOffset,
    weights.byteOffset,
  );
  const chosen = numbers.subarray(0, count);
  const pick = <T extends Float64Array | Int32Array>(source: T, target: T): T => {
    for (let i = 0; i < count; i++) target[i] = source[chosen[i]];
    return target;
  };
  return describeProblem({
    design: selectRows(design, chosen),
    classes,
    labels: pick(labels, allocateZeros(Int32Array, paddedLength(count))),
    weights: weights.subarray(0, paddedLength(count)),
    offsets: offsets && pick(offsets, rowArray(count)),
    norms: pick(norms, rowArray(count)),
    extremity,
  });
}

/** A copy of some rows, standardised as the whole is. */
function selectRows(design: Design, chosen: Int32Array): Design {
  const { columns } = design;
  const rows = chosen.length;
  const indptr = design.indptr && selectRowStarts(design.indptr, chosen);
  const entries = indptr ? indptr[rows] : rows * columns;
  const part = describeDesign({
    rows,
    columns,
    data: allocateEntries(design, entries),
    indices: indptr && allocateArray(Int32Array, entries),
    indptr,
  });
  part.centres.set(design.centres);
  part.factors.set(design.factors);
  const bounds = splitRows(rows, GATHERING_TASKS);
  runTasks(bounds.length - 1, ({ gatherRows }, task) =>
    gatherRows(design.pointer, chosen.byteOffset, bounds[task], bounds[task + 1], part.pointer),
  );
  return part;
}

function selectRowStarts(indptr: Int32Array, chosen: Int32Array): Int32Array {
  const starts = allocateZeros(Int32Array, chosen.length + 1);
  for (const [i, row] of chosen.entries()) starts[i + 1] = starts[i] + indptr[row + 1] - indptr[row];
  return starts;
}
