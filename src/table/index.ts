export { type DecimalMark, parseNumber } from "./cells/numbers.js";
export { type CellOptions, type Cells, readCells } from "./cells/read-cells.js";
export { type Cell, formatCsv, formatXlsx } from "./cells/write-cells.js";
