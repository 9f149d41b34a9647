import { signal } from "@preact/signals";
import { useMemo, useState } from "preact/hooks";
import { frameKey, type ResultRow } from "../../protocol.js";
import { lastReviewed, reviewFrame } from "../state/choices.js";
import { classCss, formatValue, percent, unitLabel } from "../widgets/format.js";
import { LongList } from "../widgets/long-list.js";

const ROW_HEIGHT = 30;

interface Column {
  readonly key: keyof ResultRow;
  readonly heading: string;
  text(row: ResultRow): string;
}

const statistic = (key: "mean" | "median" | "sd" | "min" | "max", heading: string): Column => ({
  key,
  heading,
  text: (row) => formatValue(row[key], row.unit, 2),
});

const COLUMNS: readonly Column[] = [
  { key: "image", heading: "Image", text: (row) => row.image },
  { key: "frame", heading: "Frame", text: (row) => String(row.frame) },
  { key: "class", heading: "Class", text: (row) => row.class },
  { key: "pixels", heading: "Pixels", text: (row) => row.pixels.toLocaleString("en") },
  statistic("mean", "Mean"),
  statistic("median", "Median"),
  statistic("sd", "SD"),
  statistic("min", "Min"),
  statistic("max", "Max"),
  { key: "unit", heading: "Unit", text: (row) => unitLabel(row.unit) },
  {
    key: "confidence",
    heading: "Confidence",
    text: (row) => (row.confidence === undefined ? "–" : percent(row.confidence)),
  },
  { key: "corrected", heading: "Mask", text: (row) => (row.corrected ? "corrected" : "predicted") },
];

const order = signal<{ key: keyof ResultRow; descending: boolean }>({ key: "image", descending: false });

/** Rows come in the order of their names. Empty cells go last, whichever the direction. */
function sortRows(
  rows: readonly ResultRow[],
  key: keyof ResultRow,
  descending: boolean,
): readonly ResultRow[] {
  if (key === "image") return descending ? rows.toReversed() : rows;
  return rows.toSorted(({ [key]: a }, { [key]: b }) => {
    if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
    return (Number(a > b) - Number(a < b)) * (descending ? -1 : 1);
  });
}

export function ResultTable({ rows }: { rows: readonly ResultRow[] }) {
  const { key, descending } = order.value;
  const sorted = useMemo(() => sortRows(rows, key, descending), [rows, key, descending]);
  const columns = rows.some(({ frame }) => frame > 0) ? COLUMNS : COLUMNS.filter((it) => it.key !== "frame");
  const opened = lastReviewed.value && frameKey(lastReviewed.value);
  // Coming back from an image, the user finds its row again.
  const [firstOrder] = useState(order.value);
  const reveal = order.value === firstOrder ? sorted.findIndex((row) => frameKey(row) === opened) : 0;
  const heading = (
    <table>
      <thead>
        <tr>
          {columns.map((column) => (
            <Heading key={column.key} column={column} />
          ))}
        </tr>
      </thead>
    </table>
  );
  return (
    <div class="result-table">
      <LongList count={sorted.length} rowHeight={ROW_HEIGHT} reveal={reveal} heading={heading}>
        {(start, end) => (
          <table>
            <tbody>
              {sorted.slice(start, end).map((row) => (
                <Row
                  key={frameKey(row) + row.class}
                  row={row}
                  columns={columns}
                  opened={frameKey(row) === opened}
                />
              ))}
            </tbody>
          </table>
        )}
      </LongList>
    </div>
  );
}

function Heading({ column }: { column: Column }) {
  const { key, descending } = order.value;
  const sort = () => {
    order.value = { key: column.key, descending: key === column.key && !descending };
  };
  return (
    <th
      data-column={column.key}
      aria-sort={key !== column.key ? "none" : descending ? "descending" : "ascending"}
    >
      <button type="button" onClick={sort}>
        {column.heading}
      </button>
    </th>
  );
}

function Row({ row, columns, opened }: { row: ResultRow; columns: readonly Column[]; opened: boolean }) {
  return (
    <tr
      class={row.corrected ? "corrected" : undefined}
      style={{ height: `${ROW_HEIGHT}px`, "--colour": classCss(row.classIndex) }}
      tabIndex={0}
      aria-current={opened}
      onClick={() => reviewFrame(row)}
      onKeyDown={(event) => event.key === "Enter" && reviewFrame(row)}
    >
      {columns.map(({ key, text }) => (
        <td key={key} data-column={key} class="clipped">
          {text(row)}
        </td>
      ))}
    </tr>
  );
}
