import { computed } from "@preact/signals";
import { useMemo, useState } from "preact/hooks";
import { type FrameAddress, frameKey, type ResultRow } from "../../protocol.js";
import { remembered } from "../state/choices.js";
import { reviewFrame } from "../state/place.js";
import { changes } from "../state/results.js";
import { classCss, formatValue, percent, unitLabel } from "../widgets/format.js";
import { LongList } from "../widgets/long-list.js";

const ROW_HEIGHT = 30;
/** Where room is short, longer names are cut, and shown whole under the pointer. Numbers never are. */
const LONGEST_NAME = 14;

interface Column {
  readonly key: string;
  readonly heading: string;
  /** What the rows are sorted by. A column in which no row has one is left out. */
  value(row: ResultRow): string | number | undefined;
  text?(row: ResultRow): string;
  readonly isName?: boolean;
  /** Its values are in the row's unit. */
  readonly hasUnit?: boolean;
}

function statistic(key: "mean" | "median" | "sd" | "min" | "max", heading: string): Column {
  const mark = (row: ResultRow) => (row.clipped && key !== "median" ? "*" : "");
  const text = (row: ResultRow) => formatValue(row[key], row.unit, 2) + mark(row);
  return { key, heading, value: (row) => row[key], text, hasUnit: true };
}

function maskOrigin({ corrected, drawn, confidence }: ResultRow): string | undefined {
  return drawn ? undefined : corrected ? "corrected" : confidence === undefined ? undefined : "predicted";
}

const COLUMNS: readonly Column[] = [
  { key: "image", heading: "Image", value: (row) => row.image, isName: true },
  { key: "frame", heading: "Frame", value: (row) => (row.inVideo ? row.frame : undefined) },
  { key: "class", heading: "Region", value: (row) => row.class, isName: true },
  { key: "part", heading: "Object", value: (row) => row.part },
  statistic("mean", "Mean"),
  statistic("median", "Median"),
  statistic("sd", "SD"),
  statistic("min", "Min"),
  statistic("max", "Max"),
  { key: "unit", heading: "Unit", value: (row) => unitLabel(row.unit), isName: true },
  {
    key: "confidence",
    heading: "Confidence",
    value: (row) => row.confidence,
    text: (row) => (row.confidence === undefined ? "–" : percent(row.confidence)),
  },
  { key: "corrected", heading: "Mask", value: maskOrigin, isName: true },
  { key: "pixels", heading: "Pixels", value: (row) => row.pixels },
  { key: "count", heading: "Count", value: (row) => row.count },
];

const order = remembered("order", { key: "image", descending: false });
const lastOpened = remembered("opened", "");

const changedImages = computed(
  () => new Set([...(changes.value?.changed ?? []), ...(changes.value?.removed ?? [])]),
);

export function isOutdated({ image }: ResultRow): boolean {
  return !!(changes.value?.settings || changes.value?.model) || changedImages.value.has(image);
}

export function openRow(row: FrameAddress): void {
  lastOpened.value = frameKey(row);
  reviewFrame(row);
}

function textOf(column: Column, row: ResultRow): string {
  return column.text?.(row) ?? String(column.value(row) ?? "–");
}

/** Each column is as wide as its longest text, in characters. */
function layOutColumns(rows: readonly ResultRow[]): (Column & { readonly width: number })[] {
  const logged = Object.keys(rows.find((row) => row.fields)?.fields ?? {}).map(
    (name): Column => ({
      key: `log ${name}`,
      heading: name,
      value: (row) => row.fields?.[name],
      isName: true,
    }),
  );
  const used = [...COLUMNS, ...logged].filter(({ value }) => rows.some((row) => value(row) !== undefined));
  return used.map((column) => {
    const longest = rows.reduce((most, row) => Math.max(most, textOf(column, row).length), 0);
    const shown =
      (column.isName ? Math.min(longest, LONGEST_NAME) : longest) + (column.key === "class" ? 2 : 0);
    // A heading is in smaller letters, and has an arrow when it sorts.
    return { ...column, width: Math.max(shown, 0.85 * Math.min(column.heading.length, LONGEST_NAME) + 1.5) };
  });
}

/** Rows come in the order of their names. Whichever the direction, relative values follow degrees, and gaps both. */
function sortRows(rows: readonly ResultRow[], column: Column, descending: boolean): readonly ResultRow[] {
  if (column.key === "image") return descending ? rows.toReversed() : rows;
  const group = (row: ResultRow) =>
    column.value(row) === undefined ? 2 : Number(!!column.hasUnit && row.unit === "relative");
  return rows.toSorted((first, second) => {
    const [a = 0, b = 0] = [first, second].map(column.value);
    return group(first) - group(second) || (Number(a > b) - Number(a < b)) * (descending ? -1 : 1);
  });
}

export function ResultTable({ rows }: { rows: readonly ResultRow[] }) {
  const { key, descending } = order.value;
  const columns = useMemo(() => layOutColumns(rows), [rows]);
  const sortedBy = columns.find((column) => column.key === key) ?? COLUMNS[0];
  const sorted = useMemo(() => sortRows(rows, sortedBy, descending), [rows, sortedBy, descending]);
  // Coming back from an image, the user finds its row again.
  const [firstOrder] = useState(order.value);
  const reveal =
    order.value === firstOrder ? sorted.findIndex((row) => frameKey(row) === lastOpened.value) : 0;
  const tracks = columns.map(({ width }, at) => `minmax(calc(${width}ch + 10px), ${at === 0 ? 4 : 1}fr)`);
  const leastWidth = `calc(${columns.reduce((sum, { width }) => sum + width, 0)}ch + ${10 * columns.length + 17}px)`;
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
    <div class="result-table column" style={{ "--columns": tracks.join(" "), "--least-width": leastWidth }}>
      <LongList count={sorted.length} rowHeight={ROW_HEIGHT} reveal={reveal} heading={heading}>
        {(start, end) => (
          <table>
            <tbody>
              {sorted.slice(start, end).map((row) => (
                <Row key={`${frameKey(row)} ${row.class} ${row.part}`} row={row} columns={columns} />
              ))}
            </tbody>
          </table>
        )}
      </LongList>
      {rows.some(({ clipped }) => clipped) && (
        <small class="muted">
          * Some pixels lay beyond the camera’s range, so the true value is further out.
        </small>
      )}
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
      class={column.isName ? "name" : undefined}
      aria-sort={key !== column.key ? "none" : descending ? "descending" : "ascending"}
    >
      <button type="button" onClick={sort}>
        {column.heading}
      </button>
    </th>
  );
}

function Row({ row, columns }: { row: ResultRow; columns: readonly Column[] }) {
  return (
    <tr
      class={
        isOutdated(row) ? "outdated" : `${row.corrected ? "corrected" : ""} ${row.doubtful ? "doubtful" : ""}`
      }
      title={isOutdated(row) ? "Out of date" : row.doubtful ? "The model is unsure of this mask" : undefined}
      style={{ height: `${ROW_HEIGHT}px`, "--colour": classCss(row.classIndex) }}
      tabIndex={0}
      aria-current={frameKey(row) === lastOpened.value}
      onClick={() => openRow(row)}
      onKeyDown={(event) => event.key === "Enter" && openRow(row)}
    >
      {columns.map((column) => (
        <td
          key={column.key}
          data-column={column.key}
          class={column.isName ? "name clipped" : undefined}
          title={column.isName ? textOf(column, row) : undefined}
        >
          {textOf(column, row)}
        </td>
      ))}
    </tr>
  );
}
