import { fieldsOf, hasMagic, numbersAt } from "../../io/fields.js";

/** APP5 of the `iirp` and Mavic 2 kinds: the air's transmission by temperature and distance, and how to use it. */
export interface AirTable {
  /** Of the rows. */
  readonly kelvins: readonly number[];
  /** Of the columns, in metres. */
  readonly distances: readonly number[];
  /** Row-major, over 16384. */
  readonly entries: Uint16Array;
  /** If not, the surroundings are taken to be as warm as the air. */
  readonly usesReflected: boolean;
  /** 1 to 3, or absent if humidity plays no part. */
  readonly humidityVariant?: number;
}

const HEADER_BYTES = 256;
const ERASED = 0xffff;
const WHOLE = 16_384;
/** Some tables end after this many rows, which reach 550 °C. */
const LEAST_ROWS = 24;

/** After 0.2 m, the columns go on to each of these distances in its own steps. */
const DISTANCE_STEPS = [
  [1.2, 0.05],
  [2, 0.1],
  [4, 0.2],
  [8, 0.5],
  [14, 1],
  [30, 2],
  [50, 5],
  [100, 10],
  [300, 20],
  [500, 50],
  [1000, 100],
];
const DISTANCES = DISTANCE_STEPS.flatMap(([last, step], index) => {
  const start = DISTANCE_STEPS[index - 1]?.[0] ?? 0.2;
  return evenly(start + step, step, Math.round((last - start) / step));
});
const VARIANT_OF_VERSION = new Map([
  [0x110, 2],
  [0x104, 3],
  [0x113, 3],
  [0x116, 3],
  [0x119, 3],
]);

function evenly(first: number, step: number, count: number): number[] {
  return Array.from({ length: count }, (_, i) => first + i * step);
}

/** Undefined if the table is erased or incomplete. */
export function readAirTable(bytes: Uint8Array): AirTable | undefined {
  const start = hasMagic(bytes, "\xff\xff\xff\xff", 4) ? HEADER_BYTES : 0;
  if (bytes.length < HEADER_BYTES) return undefined;
  const fields = fieldsOf(bytes);
  const header = (at: number) => (start > 0 ? fields.u16(at) : 0);
  const version = header(2);
  const kelvins =
    version > 0x100
      ? [...evenly(248.15, 25, 24), ...evenly(873.15, 50, 21)]
      : evenly(248.15, 25, version > 0x3f ? 42 : 56);
  const distances = version > 0x3f ? DISTANCES : DISTANCES.slice(0, 64);
  const rows = Math.min(kelvins.length, Math.floor((bytes.length - start) / 2 / distances.length));
  if (version === ERASED || rows < LEAST_ROWS) return undefined;
  const flagged = header(12) === 1 ? header(14) : undefined;
  return {
    kelvins: kelvins.slice(0, rows),
    distances,
    entries: numbersAt(fields, Uint16Array, start, rows * distances.length),
    usesReflected: header(20) === 1,
    humidityVariant: version <= 0x101 ? 1 : (VARIANT_OF_VERSION.get(version) ?? flagged),
  };
}

/** τ(T) at one distance, interpolated both ways and held within the table. Undefined if it is invalid there. */
export function transmissionAt(table: AirTable, distance: number): ((kelvin: number) => number) | undefined {
  const { distances, entries } = table;
  const place = placeAmong(distances, distance);
  const shares = table.kelvins.map((_, row) => {
    const [near, far] = [Math.floor(place), Math.ceil(place)].map(
      (column) => entries[row * distances.length + column],
    );
    const isValid = Math.min(near, far) > 0 && Math.max(near, far) <= WHOLE;
    return isValid ? (near + (place % 1) * (far - near)) / WHOLE : Number.NaN;
  });
  const invalid = shares.findIndex(Number.isNaN);
  const kelvins = invalid < 0 ? table.kelvins : table.kelvins.slice(0, invalid);
  if (kelvins.length < LEAST_ROWS) return undefined;
  return (kelvin) => {
    const row = placeAmong(kelvins, kelvin);
    const cooler = shares[Math.floor(row)];
    return cooler + (row % 1) * (shares[Math.ceil(row)] - cooler);
  };
}

/** A value's place in a rising list, as an index with a fraction, held at the ends. */
function placeAmong(list: readonly number[], value: number): number {
  let next = 1;
  while (next < list.length - 1 && list[next] < value) next++;
  return next - 1 + Math.min(1, Math.max(0, (value - list[next - 1]) / (list[next] - list[next - 1])));
}
