export { readPlainLines, setTableDialect } from "./plain-lines";
export { startTableWords } from "./words";
