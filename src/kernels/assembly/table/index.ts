export { readPlainLines, setTableDialect } from "./plain-lines";
export { startTableWords, tableWordBytes } from "./words";
